#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <set>

#include "base/scramble.h"
#include "io/writers/mesh_finish.h"
#include "mesh/count_pieces.h"
#include "mesh/measures.h"
#include "render/pipeline.h"
#include "tests/render/scenes.h"

namespace isolens::testing {
namespace {

using Catch::Approx;

Mesh mesh_of(const Scene& scene) { return Pipeline(kernels::make_cpu_backend()).mesh(scene, 0, true); }

/// Vertices less edges plus faces, which every piece, handle and hole changes.
int64_t euler_number(const Mesh& mesh) {
  std::set<uint32_t> vertices;
  std::set<std::pair<uint32_t, uint32_t>> edges;
  for (const auto& [a, b, c] : mesh.faces) {
    vertices.insert({a, b, c});
    edges.insert({std::minmax(a, b), std::minmax(b, c), std::minmax(c, a)});
  }
  return std::ssize(vertices) - std::ssize(edges) + std::ssize(mesh.faces);
}

bool walks_no_edge_twice(const Mesh& mesh) {
  std::set<std::pair<uint32_t, uint32_t>> walked;
  for (const auto& [a, b, c] : mesh.faces) walked.insert({{a, b}, {b, c}, {c, a}});
  return walked.size() == 3 * mesh.faces.size();
}

TEST_CASE("Decimation keeps every piece, handle and hole", "[decimation]") {
  Scene scene = scene_of_field({19, 16, 13}, glm::dmat4(1), [](glm::ivec3 voxel) {
    const uint64_t random = scramble((voxel.z * 16 + voxel.y) * 19 + voxel.x);
    return random % 97 == 0 ? NAN : static_cast<float>(random % 11) - 6;
  });
  SECTION("of noise, closed") { scene.cap = true; }
  SECTION("of noise, with rims that touch") { scene.drop_nan = true; }
  SECTION("of thin coils") { scene = sample_scene("particle:48"); }
  const MeshFinish finish{.smoothing_passes = GENERATE(0, 10), .kept_share = GENERATE(0.3, 0.001)};
  CAPTURE(finish.smoothing_passes, finish.kept_share);
  const Mesh whole = mesh_of(scene);
  Mesh mesh = whole;
  const auto warning = finish_mesh(mesh, scene, scene.surfaces()[0], finish, Progress());
  CHECK(mesh.faces.size() < whole.faces.size() / 2);
  CHECK(count_pieces(mesh) == count_pieces(whole));
  CHECK(euler_number(mesh) == euler_number(whole));
  CHECK(walks_no_edge_twice(mesh));
  CHECK((measure(mesh).boundary_edges == 0) == (measure(whole).boundary_edges == 0));
  if (finish.kept_share < 0.1)
    CHECK_THAT(warning.value_or(""), Catch::Matchers::ContainsSubstring("which its pieces and handles need"));
}

TEST_CASE("Decimation reaches its share, and keeps the shape, the cap and the rim", "[decimation]") {
  const glm::dmat4 index_to_world{{1, 0, 0, 0}, {0, -0.8, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 1}};
  Scene scene = scene_of_field({61, 75, 17}, index_to_world, [](glm::ivec3 voxel) {
    return 27.3 - glm::length((glm::dvec3(voxel) - glm::dvec3(30, 37, 0)) * glm::dvec3(1, 0.8, 2));
  });
  scene.cap = GENERATE(false, true);
  Mesh mesh = mesh_of(scene);
  const MeshMeasures before = measure(mesh);
  const auto faces = static_cast<double>(mesh.faces.size());
  CHECK_FALSE(finish_mesh(mesh, scene, scene.surfaces()[0], {.kept_share = 0.05}, Progress()));
  CHECK(static_cast<double>(mesh.faces.size()) == Approx(faces * 0.05).epsilon(0.01));
  const MeshMeasures after = measure(mesh);
  CHECK(after.area == Approx(before.area).epsilon(0.02));
  CHECK(after.volume.value_or(0) == Approx(before.volume.value_or(0)).epsilon(0.03));
  double worst = 0;
  for (const auto& [a, b, c] : mesh.faces) {
    const glm::dvec3 middle =
        (mesh.world_position(a) + mesh.world_position(b) + mesh.world_position(c)) / 3.0;
    if (middle.z > 0.05) worst = std::max(worst, 27.3 - glm::distance(middle, glm::dvec3(30, -29.6, 0)));
  }
  CHECK(worst < 0.5);

  Progress cancelled;
  cancelled.cancel();
  mesh = mesh_of(scene);
  CHECK_THROWS_AS(finish_mesh(mesh, scene, scene.surfaces()[0], {.kept_share = 0.5}, cancelled), Cancelled);
}

}  // namespace
}  // namespace isolens::testing
