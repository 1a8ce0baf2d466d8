#include <algorithm>

#include "tests/kernels/meshes.h"
#include "tests/kernels/reference_files.h"
#include "tests/support/backends.h"

using namespace isolens::testing;

TEST_ON_BOTH_BACKENDS("Each of the 256 cases has PyTorch3D's number of triangles", "[cubes][reference]") {
  const auto counts =
      read_reference(reference_files("cubes_triangle_counts").front()).at("triangles").as<uint32_t>();
  REQUIRE(counts.size() == 256);
  for (int cell_case = 0; cell_case < 256; ++cell_case) {
    CAPTURE(cell_case);
    const auto cell =
        make_grid({2, 2, 2}, [&](Int3 voxel) { return (cell_case >> dot(voxel, {1, 2, 4})) & 1; });
    CHECK(extract(*backend, cell.voxels(), {.level = 0.5}).faces.size() == counts[cell_case]);
  }
}

TEST_ON_BOTH_BACKENDS("Noise gives PyTorch3D's vertices and number of triangles", "[cubes][reference]") {
  for (const auto& path : reference_files("cubes_noise_")) {
    CAPTURE(path);
    const auto arrays = read_reference(path);
    const ReferenceArray& volume = arrays.at("volume");
    const Grid<float> grid{
        {volume.shape.at(2), volume.shape.at(1), volume.shape.at(0)}, ScalarType::f32, volume.as<float>()};
    const HostMesh mesh = extract(*backend, grid.voxels(), {.level = arrays.at("level").as<float>().at(0)});
    const auto expected = arrays.at("verts").as<Float3>();
    CHECK(mesh.faces.size() == arrays.at("faces").as<Face>().size());
    CHECK(mesh.positions.size() == expected.size());

    const auto all_found_in = [](const std::vector<Float3>& sought, const std::vector<Float3>& among) {
      return std::ranges::all_of(sought, [&](const Float3& a) {
        return std::ranges::any_of(among, [&](const Float3& b) { return dot(a - b, a - b) <= 1e-10F; });
      });
    };
    CHECK(all_found_in(mesh.positions, expected));
    CHECK(all_found_in(expected, mesh.positions));
  }
}
