// These test vtkValidPointMask and blanking, in each of VTK's formats.
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "render/backend_choice.h"
#include "render/pipeline.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

/// Returns a 1 for each voxel that has data, and a 0 for each that has none.
std::string pattern_of(const Volume& volume) {
  std::string pattern;
  for (const double value : values_of(volume)) pattern += std::isnan(value) ? '0' : '1';
  return pattern;
}

std::string data_array(const std::string& name, const std::string& values, int components = 1) {
  return "<DataArray type='UInt8' format='ascii' Name='" + name + "' NumberOfComponents='" +
         std::to_string(components) + "'>" + values + "</DataArray>";
}

/// It is 2 points wide and high.
std::string masked_piece(const std::string& z_range, const std::string& on_points,
                         const std::string& on_cells = "") {
  return "<Piece Extent='0 1 0 1 " + z_range + "'><PointData>" + on_points + "</PointData><CellData>" +
         on_cells + "</CellData></Piece>";
}

std::string image_of(const std::string& pieces) {
  return "<VTKFile type='ImageData'><ImageData WholeExtent='0 1 0 1 0 3'>" + pieces +
         "</ImageData></VTKFile>";
}

TEST_CASE("A resampled image has no surface where its data end", "[io]") {
  const auto volume = open(kept_file("faults/resampled.vti"));
  CHECK(volume->statistics().finite_count == 1736);
  CHECK(volume->warnings.empty());
  Scene scene = make_scene(volume);
  const auto faces_at = [&](double level) {
    scene.surfaces()[0].level = level;
    return Pipeline(open_backend({.kind = BackendChoice::Kind::cpu}).backend).mesh(scene, 0).faces.size();
  };
  CHECK(faces_at(50) == 0);
  CHECK(faces_at(230) > 0);
}

TEST_CASE("Masks and blanking mark the same voxels in every VTK format", "[io]") {
  for (const std::string name : {"image.vti", "text.vtk", "binary.vtk", "image.vtkhdf"}) {
    CAPTURE(name);
    const std::string path = kept_file("files/masked/" + name).string();
    const bool is_hdf = name.ends_with("hdf");
    const auto on_points = open(path);
    CHECK(on_points->has_mask);
    CHECK(pattern_of(*on_points) == repeated("0011111", 14) + "0011110");
    CHECK(values_of(*on_points)[2] == -700);
    const auto on_cells = open(path, {{"array", is_hdf ? "VTKHDF/CellData/on cells" : "on cells"}});
    CHECK(pattern_of(*on_cells) == repeated("001111", 7) + "001110");
    const auto mask =
        open(path, {{"array", is_hdf ? "VTKHDF/PointData/vtkValidPointMask" : "vtkValidPointMask"}});
    CHECK(mask->statistics().finite_count == 105);
  }
  CHECK(open(kept_file("files/placed/nothing_masked.vti"))->type == ScalarType::i16);
}

TEST_CASE("Masks apply to every component, and ghosts that only repeat a neighbour keep their values",
          "[io]") {
  const std::string vectors = data_array("a", repeated("3 4 ", 16), 2);
  const std::string file =
      image_of(masked_piece("0 3", vectors + data_array("vtkGhostType", "2 1 3 " + repeated("0 ", 13))));
  const std::string pattern = "010" + repeated("1", 13);
  CHECK(pattern_of(*open_bytes(file)) == pattern);
  CHECK(pattern_of(*open_bytes(file, "a.vti", {{"component", "all"}})) == pattern + pattern);
  CHECK_FALSE(
      open_bytes(image_of(masked_piece("0 3", vectors, data_array("vtkGhostType", "1 8 16"))))->has_mask);
}

TEST_CASE("Blanked cells hide the points that only they have", "[io]") {
  const auto with_cells = [](const std::string& ghosts) {
    return open_bytes(image_of(
        masked_piece("0 3", data_array("a", repeated("7 ", 16)), data_array("vtkGhostType", ghosts))));
  };
  CHECK(pattern_of(*with_cells("0 32 33")) == "1111111100000000");
  CHECK(with_cells("0 32 33")->warnings.empty());
  CHECK(pattern_of(*with_cells("0 32 0")) == "1111011111111111");
  CHECK_THAT(warnings_of(*with_cells("0 32 0")), ContainsSubstring("neighbours are left out"));
}

TEST_CASE("A voxel that pieces share has data if either gives it some", "[io]") {
  const std::string lower = masked_piece("0 1", data_array("a", repeated("7 ", 8)));
  const std::string upper =
      masked_piece("1 3", data_array("a", repeated("0 ", 8) + "9 9 9 9") +
                              data_array("vtkValidPointMask", repeated("0 ", 8) + "1 1 1 1"));
  const ScratchFolder folder;
  folder.write("lower.vti", image_of(lower));
  folder.write("upper.vti", image_of(upper));
  const std::string parallel =
      "<VTKFile type='PImageData'><PImageData WholeExtent='0 1 0 1 0 3'><PPointData><PDataArray type='UInt8' "
      "Name='a'/>"
      "</PPointData><Piece Source='lower.vti'/><Piece Source='upper.vti'/></PImageData></VTKFile>";
  for (const std::string& file : {image_of(lower + upper), image_of(upper + lower), parallel}) {
    CAPTURE(file);
    const auto volume = open(folder.write("whole", file));
    CHECK(pattern_of(*volume) == "1111111100001111");
    CHECK(volume->statistics().min == 7);
  }
}

TEST_CASE("Each time step has its own mask, and a mask that is cut short is refused", "[io]") {
  const ScratchFolder folder;
  const std::string values = data_array("a", repeated("7 ", 16));
  folder.write("0.vti", image_of(masked_piece("0 3", values)));
  folder.write("1.vti",
               image_of(masked_piece("0 3", values + data_array("vtkGhostType", "2 " + repeated("0 ", 15)))));
  const auto series =
      open(folder.write("a.pvd",
                        "<VTKFile type='Collection'><Collection><DataSet timestep='0' file='0.vti'/>"
                        "<DataSet timestep='1' file='1.vti'/></Collection></VTKFile>"));
  CHECK(pattern_of(*series) == repeated("1", 16) + "0" + repeated("1", 15));
  CHECK(series->has_mask);
  CHECK_THAT(
      refusal_of_bytes(image_of(masked_piece("0 3", values + data_array("vtkValidPointMask", "1 1 ")))),
      ContainsSubstring("array 'vtkValidPointMask'"));
}

}  // namespace
}  // namespace isolens::test
