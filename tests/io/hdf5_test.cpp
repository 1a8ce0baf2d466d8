// HDF5 and the formats that are built on it, beyond the ramp of kept_files_test.cpp.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"
#include "volume/positions.h"

namespace isolens::test {
namespace {

using Catch::Approx;

TEST_CASE("HDF5 that is nearly all unwritten is past a limit, and not called truncated", "[io]") {
  CHECK_THAT(refusal(kept_file("files/refused/sparse.h5")),
             ContainsSubstring("134217728 bytes are past the limit of 4096 times the file's length"));
}

TEST_CASE("HDF5 blanks fill values, and finds VTKHDF's components on any grid", "[io]") {
  const std::string path = kept_file("files/warned/filled.h5").string();
  CHECK(open(path, {{"array", "reals"}})->statistics().max == 14450);
  CHECK_THAT(warnings_of(*open(path, {{"array", "integers"}})),
             ContainsSubstring("1 voxel(s) hold its _FillValue"));
  CHECK_THAT(warnings_of(*open(path, {{"array", "/VTKHDF/PointData/bent"}})),
             ContainsSubstring("not VTK image data"));
  const auto narrow = open(kept_file("files/warned/narrow.vtkhdf"));
  CHECK(narrow->dims == glm::ivec3(2, 5, 6));
  CHECK(narrow->statistics().max == 2);
}

TEST_CASE("HDF5 offers its datasets, and opens no other file", "[io]") {
  const std::string path = kept_file("files/plain/gzip.h5").string();
  CHECK(choices_of(*open(path), "array") == "/a_small_mask */scan/values");
  const auto mask = open(path, {{"array", "a_small_mask"}});
  CHECK(mask->dims == glm::ivec3(4, 3, 2));
  CHECK(mask->statistics().mean == Approx(4.0 / 24));
  const std::string swollen = gzipped(bytes_of(path)) + gzipped(std::string(40 << 20, ' '));
  CHECK_THAT(refusal_of_bytes(swollen), ContainsSubstring("inflates far past"));
  CHECK_THAT(refusal(kept_file("files/refused/elsewhere.h5")),
             ContainsSubstring("'/outside': its values lie in other files"));
}

TEST_CASE("HDF5 blanks a missing value that is given more finely than it is stored", "[io]") {
  const auto volume = open(kept_file("files/warned/filled.h5"), {{"array", "tenths"}});
  CHECK(volume->statistics().finite_count == 104);
  CHECK(volume->statistics().max == Approx(14450.1));
}

TEST_CASE("MINC is placed in LPS, and keeps its integers where one scale serves them all", "[io]") {
  const auto scaled = open(kept_file("files/turned/scaled.mnc"));
  CHECK(scaled->format == "MINC 2");
  CHECK(scaled->type == ScalarType::u8);
  CHECK(scaled->is_lps);
  CHECK(scaled->units == "mm");
  CHECK(scaled->warnings.empty());
  const auto by_slice = open(kept_file("files/frames/by_slice.mnc"));
  CHECK(by_slice->type == ScalarType::f32);
  CHECK(placement_of(*by_slice) == placement_of(*scaled));
  CHECK(choices_of(*open(kept_file("files/vectors/minc.mnc")), "component") == "*all magnitude 0 1");
}

TEST_CASE("MINC's flaws are named", "[io]") {
  const auto clamped = open(kept_file("files/warned/clamped.mnc"));
  CHECK(clamped->statistics().max == 1);
  CHECK(values_of(*clamped)[50] == 0.5);
  CHECK_THAT(warnings_of(*clamped),
             ContainsSubstring("4 voxel(s) lie outside its valid_range") && ContainsSubstring("complete"));
  CHECK_THAT(refusal(kept_file("files/refused/odd_limits.mnc")),
             ContainsSubstring("image-min does not follow"));
  CHECK_THAT(refusal(kept_file("files/refused/slice_in_time.mnc")), ContainsSubstring("2 axes in space"));
  CHECK_THAT(refusal(kept_file("files/warned/filled.h5"), {{"array", "minc-2.0/image/0/image"}}),
             ContainsSubstring("its dimorder names 0"));
}

TEST_CASE("EMD's axes are named and sized by the datasets beside it", "[io]") {
  const auto tomogram = open(kept_file("faults/tomo.emd"));
  CHECK(tomogram->dims == glm::ivec3(40, 32, 24));
  CHECK(placement_of(*tomogram) == Numbers{0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 2, 0});
  CHECK(tomogram->units == "nm");
  CHECK(tomogram->warnings.empty());

  const Numbers placed{2, 0, 0, 5, 0, 3, 0, 6, 0, 0, 4, 7};
  const auto further =
      open(kept_file("files/placed/tomviz.emd"), {{"array", "data/tomography/tomviz_scalars/other"}});
  CHECK(values_of(*further) == ramp(105));
  CHECK(placement_of(*further) == placed);
  const auto stack = open(kept_file("files/frames/stack.emd"));
  CHECK(placement_of(*stack) == placed);
  CHECK(stack->units == "angstrom");
}

TEST_CASE("Imaris, Chimera and EMAN give their units, and a lack of sizes gets a warning", "[io]") {
  CHECK(open(kept_file("files/placed/imaris.ims"))->units == "nm");
  CHECK(open(kept_file("files/turned/chimera.cmap"))->units == "angstrom");
  CHECK(open(kept_file("files/placed/eman.hdf"))->units == "angstrom");
  CHECK_THAT(
      warnings_of(*open(kept_file("files/warned/filled.h5"), {{"array", "DataSet/ResolutionLevel 0/Data"}})),
      ContainsSubstring("Imaris, but lacks its sizes"));
}

TEST_CASE("Sizes and coordinates stay with their axes when the order is changed", "[io]") {
  CHECK(placement_of(*open(kept_file("files/spaced/fiji.h5"), {{"axes", "xyz"}})) ==
        Numbers{4, 0, 0, 0, 0, 3, 0, 0, 0, 0, 2, 0});
  const std::string path = kept_file("files/placed/x_first.nc").string();
  const auto named = open(path);
  CHECK(choices_of(*named, "axes") == "zyx *xyz");
  CHECK(named->units == "m");
  CHECK(named->warnings.empty());
  CHECK(placement_of(*open(path, {{"axes", "zyx"}})) == Numbers{4, 0, 0, 7, 0, 3, 0, 6, 0, 0, 2, 5});
}

TEST_CASE("NetCDF coordinates that make no grid in space get a warning", "[io]") {
  for (const auto& [array, cause] :
       {std::pair("pressure", "'m', 'm' and 'hPa'"), {"partial", "none along z"}}) {
    const auto volume = open(kept_file("files/warned/grids.nc"), {{"array", array}});
    CHECK_THAT(warnings_of(*volume), ContainsSubstring(cause));
    CHECK(!volume->has_geometry);
    CHECK(values_of(*volume) == ramp(105));
  }
}

TEST_CASE("NetCDF's uneven coordinates stretch the grid, unless a spacing is given", "[io]") {
  const std::string path = kept_file("files/warned/grids.nc").string();
  const auto volume = open(path, {{"array", "uneven"}});
  CHECK(warnings_of(*volume).empty());
  CHECK(std::abs(world_position(*volume, {2, 3, 1}).z - 1) < 1e-6);
  CHECK(world_position(*volume, {2, 3, 2}) == glm::dvec3(2, 3, 3));
  CHECK(world_position(*open(path, {{"array", "uneven"}, {"spacing", "2"}}), {2, 3, 1}) ==
        glm::dvec3(4, 6, 2));
}

TEST_CASE("NetCDF's packed, unsigned and unwritten values are those that its library gives", "[io]") {
  const std::string path = kept_file("files/warned/grids.nc").string();
  const auto packed = open(path, {{"array", "packed"}});
  CHECK(packed->statistics().finite_count == 103);
  CHECK(packed->statistics().min == 152 * 0.5 + 10);
  CHECK(packed->statistics().max == 254 * 0.5 + 10);
  CHECK(packed->warnings.empty());
  const auto unfinished = open(path, {{"array", "unfinished"}});
  CHECK(unfinished->statistics().finite_count == 70);
  CHECK(unfinished->statistics().max == 150 * 69 - 1000);
}

}  // namespace
}  // namespace isolens::test
