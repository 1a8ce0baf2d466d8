#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using std::endian;

TEST_CASE("NIfTI opens in both versions and byte orders, gzipped or not", "[io]") {
  for (const int version : {1, 2}) {
    for (const endian order : {endian::little, endian::big}) {
      const std::string file =
          Nifti{
              .version = version, .order = order, .quatern = {}, .srow = {0, 2, 0, 5, 3, 0, 1, 6, 0, 0, 4, 7}}
              .file();
      for (const std::string& bytes : {file, gzipped(file)}) {
        const auto volume = open_bytes(bytes);
        CHECK(volume->format == "NIfTI-" + std::to_string(version));
        CHECK(volume->dims == glm::ivec3(4, 3, 2));
        CHECK(values_of(*volume) == ramp(24));
        CHECK(placement_of(*volume) == Numbers{0, -2, 0, -5, -3, 0, -1, -6, 0, 0, 4, 7});
        CHECK(volume->is_lps);
        CHECK(volume->units == "mm");
        CHECK(warnings_of(*volume).empty());
      }
    }
  }
}

TEST_CASE("NIfTI keeps each type as stored", "[io]") {
  const auto check = []<class Number>(Number, int datatype, ScalarType type) {
    const Nifti nifti{.order = endian::big, .datatype = datatype};
    const auto volume = open_bytes(nifti.header() + packed<Number>(ramp(24), endian::big));
    CHECK(volume->type == type);
    CHECK(values_of(*volume) == ramp(24));
  };
  using enum ScalarType;
  check(uint8_t{}, 2, u8);
  check(int8_t{}, 256, i8);
  check(uint16_t{}, 512, u16);
  check(int32_t{}, 8, i32);
  check(uint32_t{}, 768, u32);
  check(float{}, 16, f32);
  check(double{}, 64, f64);
  check(int64_t{}, 1024, u8);
  check(uint64_t{}, 1280, u8);
  CHECK_THAT(refusal_of_bytes(Nifti{.datatype = 32}.file()), ContainsSubstring("complex"));
}

TEST_CASE("NIfTI's slope and intercept apply without widening, unless the slope is 0 or NaN", "[io]") {
  const auto scaled = open_bytes(Nifti{.slope = -0.5, .intercept = 100}.file());
  CHECK(scaled->type == ScalarType::i16);
  CHECK(scaled->statistics().min == 88.5);
  CHECK(scaled->statistics().max == 100);
  for (const double slope : {0.0, std::nan("")}) {
    CHECK(values_of(*open_bytes(Nifti{.slope = slope, .intercept = 100}.file())) == ramp(24));
  }
  CHECK(open_bytes(Nifti{.slope = 2, .intercept = std::nan("")}.file())->statistics().max == 46);
}

TEST_CASE("NIfTI's qform turns, flips and moves the grid", "[io]") {
  // A third of a turn about the diagonal takes x to y, y to z and z to x.
  const Nifti turned{.pixdim = {-1, 2, 3, 4}, .quatern = {0.5, 0.5, 0.5, 5, 6, 7}};
  CHECK(placement_of(*open_bytes(turned.file())) == Numbers{0, 0, 4, -5, -2, 0, 0, -6, 0, 3, 0, 7});
  const Nifti half_turn{.quatern = {std::sqrt(0.5), std::sqrt(0.5), 0, 0, 0, 0}};
  CHECK(placement_of(*open_bytes(half_turn.file())) == Numbers{0, -3, 0, 0, -2, 0, 0, 0, 0, 0, -4, 0});
}

TEST_CASE("NIfTI's sform wins over its qform, with a warning if they differ", "[io]") {
  CHECK(warnings_of(*open_bytes(Nifti{.srow = {2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0}}.file())).empty());
  const auto moved = open_bytes(Nifti{.srow = {2, 0, 0, 9, 0, 3, 0, 0, 0, 0, 4, 0}}.file());
  CHECK(moved->index_to_world[3].x == -9);
  CHECK_THAT(warnings_of(*moved), ContainsSubstring("sform and qform differ"));

  const auto rescued = open_bytes(Nifti{.srow = Numbers(12)}.file());
  CHECK(rescued->index_to_world[2].z == 4);
  CHECK_THAT(warnings_of(*rescued), ContainsSubstring("qform is used"));
  CHECK_THAT(refusal_of_bytes(Nifti{.quatern = {}, .srow = Numbers(12)}.file()),
             ContainsSubstring("degenerate"));
}

TEST_CASE("NIfTI's lengths become millimetres", "[io]") {
  constexpr int seconds = 8;
  CHECK(open_bytes(Nifti{.units = 1 + seconds}.file())->index_to_world[2].z == 4000);
  CHECK(open_bytes(Nifti{.version = 2, .units = 3}.file())->index_to_world[2].z == 0.004);
  CHECK(open_bytes(Nifti{.units = 0}.file())->index_to_world[2].z == 4);
}

TEST_CASE("NIfTI with no orientation keeps its spacing, and claims no anatomy", "[io]") {
  const auto volume = open_bytes(Nifti{.pixdim = {0, 2, 0, -4}, .quatern = {}}.file());
  CHECK(placement_of(*volume) == Numbers{2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 4, 0});
  CHECK_FALSE(volume->is_lps);
  CHECK_THAT(warnings_of(*volume),
             ContainsSubstring("no orientation") && ContainsSubstring("spacing along y"));
}

TEST_CASE("NIfTI's time points and colours are frames", "[io]") {
  const auto series = open_bytes(Nifti{.dim = {5, 4, 3, 2, 2, 3}}.header() + packed<int16_t>(ramp(144)));
  CHECK(series->frames == 6);
  CHECK(series->statistics().max == 23);
  CHECK(values_of(*series) == ramp(144));

  const auto colours = open_bytes(Nifti{.datatype = 128}.header() + packed<uint8_t>(ramp(72)));
  CHECK(colours->frames == 3);
  CHECK(values_of(*colours).at(24 + 5) == 3 * 5 + 1);
}

TEST_CASE("NIfTI's voxels start at vox_offset", "[io]") {
  const std::string voxels = packed<int16_t>(ramp(24));
  const std::string extended = Nifti{.vox_offset = 385}.header() + std::string(33, 'x') + voxels;
  CHECK(values_of(*open_bytes(extended)) == ramp(24));
  CHECK(values_of(*open_bytes(gzipped(extended))) == ramp(24));
  const auto unset = open_bytes(Nifti{.vox_offset = 0}.file());
  CHECK(values_of(*unset) == ramp(24));
  CHECK_THAT(warnings_of(*unset), ContainsSubstring("vox_offset"));
  CHECK_THAT(refusal_of_bytes(Nifti{.vox_offset = std::nan("")}.file()), ContainsSubstring("vox_offset"));
}

TEST_CASE("A pair opens by either of its files", "[io]") {
  const ScratchFolder folder;
  // These voxels start with gzip's signature.
  std::vector<double> values = ramp(24);
  values[0] = static_cast<int16_t>(0x8b1f);
  values[1] = 8;
  const std::string voxels = packed<int16_t>(values);
  const std::vector<std::string> paths{
      folder.write("a.hdr", Nifti{.storage = 'i'}.header()),
      folder.write("a.img", voxels),
      folder.write("b.v2.hdr.gz", gzipped(Nifti{.version = 2, .storage = 'i'}.header())),
      folder.write("b.v2.img.gz", gzipped(voxels)),
      folder.write("C.HDR", Nifti{.storage = 0, .dim = {4, 4, 3, 2, 0}}.header().substr(0, 348)),
      folder.write("C.IMG", voxels)};
  for (const std::string& path : paths) CHECK(values_of(*open(path)) == values);
  CHECK(open(paths.back())->format == "Analyze");
  CHECK_FALSE(open(paths.back())->is_lps);
  CHECK_THAT(refusal(folder.write("d.hdr", Nifti{.storage = 'i'}.header())),
             ContainsSubstring("'d.img': No such file"));
}

TEST_CASE("A NIfTI header that describes no volume is refused", "[io]") {
  CHECK_THAT(refusal_of_bytes(Nifti{.dim = {2, 6, 4, 9}}.file()), ContainsSubstring("2D image (6x4)"));
  CHECK_THAT(refusal_of_bytes(Nifti{.dim = {4, 4, 3, 1, 2}}.file()), ContainsSubstring("2D image (4x3)"));
  CHECK_THAT(refusal_of_bytes(Nifti{.dim = {3, 4, -3, 2}}.file()), ContainsSubstring("dim[2] is -3"));
  CHECK_THAT(refusal_of_bytes(Nifti{.dim = {8, 4, 3, 2}}.file()), ContainsSubstring("dim[0] is 8"));
}

}  // namespace
}  // namespace isolens::test
