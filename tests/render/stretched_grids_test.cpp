// A ball on a stretched grid must be the ball that an even grid gives.
#include <catch2/catch_approx.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "io/decode/geometry.h"
#include "mesh/measures.h"
#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"
#include "volume/positions.h"

namespace isolens::testing {
namespace {

using Catch::Approx;
using std::numbers::pi;

const glm::dvec3 stretched_centre(0.1, -0.05, 0.15);
constexpr double radius = 0.7;
constexpr int side = 61;

/// The grid spans -1 to 1. With a bend of 0 it is even, and with 1 its steps vary fourfold.
Scene stretched_ball(double bend) {
  std::array<std::vector<double>, 3> coordinates;
  for (int voxel = 0; voxel < side; ++voxel) {
    const double even = 2.0 * voxel / (side - 1) - 1;
    coordinates[0].push_back(std::lerp(even, (even + even * even * even) / 2, bend));
    coordinates[1].push_back(-even - bend * 0.3 * (1 - even * even));
    coordinates[2].push_back(even - bend * 0.3 * (1 - even * even));
  }
  Scene scene = scene_of_field(glm::ivec3(side), glm::dmat4(1), [&](glm::ivec3 at) {
    return radius - glm::distance(stretched_centre,
                                  {coordinates[0][at.x], coordinates[1][at.y], coordinates[2][at.z]});
  });
  place_rectilinear(const_cast<Volume&>(*scene.first_volume()), coordinates, 1e-4);
  return scene;
}

TEST_ON_BOTH_BACKENDS("Vertices, normals and measures are those of the true coordinates", "[stretched]") {
  Scene scene = stretched_ball(1);
  REQUIRE(scene.first_volume()->stretch);
  Pipeline pipeline(backend);
  const Mesh mesh = pipeline.mesh(scene, 0);
  double worst_place = 0;
  double worst_normal = 1;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const glm::dvec3 offset = mesh.world_position(vertex) - stretched_centre;
    const auto [x, y, z] = mesh.normals[vertex];
    worst_place = std::max(worst_place, std::abs(glm::length(offset) - radius));
    worst_normal = std::min(worst_normal, glm::dot(glm::normalize(offset), {x, y, z}));
  }
  CHECK(worst_place < 1e-3);
  CHECK(worst_normal > 0.9999);
  const double volume = 4 * pi * radius * radius * radius / 3;
  CHECK(measure(mesh).volume.value() == Approx(volume).epsilon(0.004));

  const glm::dvec3 normal = glm::normalize(glm::dvec3(1, 2, -1.5));
  scene.clip_plane = glm::dvec4(normal, -glm::dot(normal, stretched_centre));
  scene.cap = true;
  const SurfaceSummary half = pipeline.summarise(scene, 0);
  CHECK(half.volume.value() == Approx(volume / 2).epsilon(0.006));
  // The cells that the plane passes through count as part of the cap.
  CHECK(half.area == Approx(2 * pi * radius * radius).epsilon(0.06));
  const Mesh cut = pipeline.mesh(scene, 0);
  for (size_t vertex = 0; vertex < cut.positions.size(); ++vertex) {
    const auto [x, y, z] = cut.normals[vertex];
    if (glm::distance(cut.world_position(vertex), stretched_centre) < 0.6)
      REQUIRE(glm::dot(normal, {x, y, z}) < -0.99999);
  }
}

TEST_ON_BOTH_BACKENDS("Slices, contours and colours of a stretched grid lie where an even one has them",
                      "[stretched]") {
  const auto picture_of = [&](const BackendPointer& drawer, double bend) {
    Scene scene = stretched_ball(bend);
    apply_settings({{"slices", {}},
                    {"slice-planes", {"x"}},
                    {"slice-window", {"-1,1"}},
                    {"size", {"300x240"}},
                    {"slice-cursor", {"30,0,0"}},
                    {"level", {0.2}},
                    {"colour-by", {"volume"}},
                    {"colour-range", {"-0.3,0.7"}}},
                   scene);
    return Pipeline(drawer).render(scene).download();
  };
  const Image stretched = picture_of(backend, 1);
  CHECK((stretched == picture_of(kernels::make_cpu_backend(), 1)));
  const Image even = picture_of(backend, 0);
  int unlike = 0;
  for (size_t pixel = 0; pixel < even.pixels.size(); ++pixel)
    unlike += std::abs(even.pixels[pixel].green - stretched.pixels[pixel].green) > 12 ? 1 : 0;
  // Contours and silhouettes follow other triangles, which moves some pixels of their edges.
  CHECK(unlike < 200);
}

}  // namespace
}  // namespace isolens::testing
