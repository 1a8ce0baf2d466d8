#include "mesh/measures.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>
#include <random>

namespace isolens {
namespace {

using Catch::Approx;

/// A corner cut off a box of 1 by 2 by 3.
Mesh tetrahedron() {
  return {.positions = {{5, 5, 5}, {6, 5, 5}, {5, 7, 5}, {5, 5, 8}},
          .faces = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

TEST_CASE("A closed mesh has an area, a volume and bounds in world units", "[core]") {
  Mesh mesh = tetrahedron();
  mesh.index_to_world = {{6, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 2, 0}, {1e12, -2e12, 0, 1}};
  const MeshMeasures measures = measure(mesh);
  CHECK(measures.boundary_edges == 0);
  CHECK(measures.area == Approx(3 * 18 + 18 * std::sqrt(3)).epsilon(1e-14));
  CHECK(measures.volume == 36);
  REQUIRE(measures.bounds);
  CHECK((*measures.bounds)[0] == glm::dvec3(1e12 + 30, -2e12 + 15, 10));
  CHECK((*measures.bounds)[1] == glm::dvec3(1e12 + 36, -2e12 + 21, 16));
}

TEST_CASE("Volume is signed by the winding in world space", "[core]") {
  Mesh mesh = tetrahedron();
  mesh.index_to_world[0][0] = -1;
  CHECK(measure(mesh).volume == -1);
  for (kernels::Face& face : mesh.faces) std::swap(face.x, face.y);
  CHECK(measure(mesh).volume == 1);
}

TEST_CASE("An open mesh has no volume, and an empty one no bounds", "[core]") {
  Mesh mesh = tetrahedron();
  mesh.faces.pop_back();
  CHECK(measure(mesh).boundary_edges == 3);
  CHECK_FALSE(measure(mesh).volume);
  CHECK(measure({}).area == 0);
  CHECK(measure({}).volume == 0);
  CHECK_FALSE(measure({}).bounds);
}

TEST_CASE("Boundary edges match a table of all edges", "[core]") {
  constexpr uint32_t width = 211;
  constexpr uint32_t height = 97;
  std::mt19937 random(1);
  Mesh mesh{.positions = std::vector<kernels::Float3>(width * height)};
  for (uint32_t corner = 0; corner + width + 1 < width * height; ++corner) {
    for (const uint32_t side : {corner + 1, corner + width}) {
      // Mostly one copy of each face, with holes and some doubles.
      const auto roll = random() % 20;
      if (roll > 0) mesh.faces.push_back({corner, side, corner + width + 1});
      if (roll == 1) mesh.faces.push_back(mesh.faces.back());
    }
  }
  std::map<std::pair<uint32_t, uint32_t>, int> uses;
  for (const auto& [a, b, c] : mesh.faces) {
    for (const auto& edge : {std::minmax(a, b), std::minmax(b, c), std::minmax(c, a)}) ++uses[edge];
  }
  std::erase_if(uses, [](const auto& edge) { return edge.second != 1; });
  REQUIRE(uses.size() > 1000);
  CHECK(measure(mesh).boundary_edges == uses.size());
}

}  // namespace
}  // namespace isolens
