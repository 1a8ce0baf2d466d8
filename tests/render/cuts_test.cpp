// Clean rims, the caps of nested surfaces, pieces that are chosen before the cuts, and NaN.
#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <numbers>

#include "mesh/count_pieces.h"
#include "mesh/measures.h"
#include "render/pipeline.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens::testing {
namespace {

using Catch::Approx;
using std::numbers::pi;

const glm::dvec3 centre(24.3, 19.6, 20.2);
const glm::dvec3 tilted = glm::normalize(glm::dvec3(0.4, 1, -0.7));

/// It has a radius of 15, and a ball of radius 6 beside it.
Scene two_balls() {
  return scene_of_field({70, 41, 41}, glm::dmat4(1), [](glm::dvec3 at) {
    return std::max(15 - glm::distance(at, centre), 6 - glm::distance(at, {55, 20, 20}));
  });
}

std::vector<uint32_t> rim_of(const Mesh& mesh) {
  std::map<std::pair<uint32_t, uint32_t>, int> uses;
  for (const auto& [a, b, c] : mesh.faces) {
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) ++uses[std::minmax(from, to)];
  }
  std::vector<uint32_t> rim;
  for (const auto& [edge, count] : uses) {
    if (count == 1) rim.push_back(edge.first);
  }
  return rim;
}

/// Gives the same when the mesh has to be made slab by slab.
void check_in_slabs(const BackendPointer& backend, const Scene& scene) {
  const Image whole = Pipeline(kernels::make_cpu_backend()).render(scene).download();
  CHECK((Pipeline(backend).render(scene).download() == whole));
  backend->trim();
  size_t limit = backend->memory()->take_peak();
  for (bool is_streamed = false; !is_streamed;) {
    backend->memory()->set_limit(limit = limit * 4 / 5);
    Pipeline pipeline(backend);
    pipeline.set_path(SurfacePath::whole_mesh);
    const Frame frame = pipeline.render(scene);
    REQUIRE((frame.download() == whole));
    is_streamed = frame.is_streamed;
  }
  backend->memory()->set_limit(0);
}

TEST_ON_BOTH_BACKENDS("A clean cut with no cap ends exactly at the plane", "[cuts]") {
  Scene scene = two_balls();
  scene.surfaces().front().crop.last.x = 45;
  scene.clip_plane = glm::dvec4(tilted, 3 - glm::dot(tilted, centre));
  const auto farthest_from_plane = [&] {
    const Mesh mesh = Pipeline(backend).mesh(scene, 0);
    double farthest = 0;
    for (const uint32_t vertex : rim_of(mesh))
      farthest = std::max(farthest, std::abs(glm::dot(*scene.clip_plane, {mesh.world_position(vertex), 1})));
    return farthest;
  };
  CHECK(farthest_from_plane() > 0.5);
  scene.clean_cuts = true;
  CHECK(farthest_from_plane() < 1e-4);
  // A sphere's zone has the area of the cylinder around it.
  CHECK(measure(Pipeline(backend).mesh(scene, 0)).area == Approx(2 * pi * 15 * 18).epsilon(0.004));
  scene.width = scene.height = 40;
  check_in_slabs(backend, scene);
}

TEST_ON_BOTH_BACKENDS("An outer cap does not hide an inner one, and no measure changes for it", "[cuts]") {
  Scene scene = two_balls();
  scene.surfaces() = {{.level = 0, .colour = {255, 0, 0}}, {.level = 5, .colour = {0, 0, 255}}};
  scene.cap = true;
  scene.camera() = {
      .azimuth = 10, .elevation = 15, .zoom = 12, .pan = centre - bounding_sphere(scene).centre};
  scene.camera().orthographic = true;
  const auto red_pixels = [&] {
    return std::ranges::count_if(Pipeline(backend).render(scene).download().pixels,
                                 [](Colour pixel) { return pixel.red > pixel.blue; });
  };
  for (const bool is_cropped : {false, true}) {
    CAPTURE(is_cropped);
    scene.clip_plane = glm::dvec4(tilted, -glm::dot(tilted, centre));
    if (is_cropped) scene.clip_plane.reset();
    for (Surface& surface : scene.surfaces()) surface.crop.first.y = is_cropped ? 20 : 0;
    scene.clean_cuts = false;
    CHECK(red_pixels() > 1000);
    const Mesh plain = Pipeline(backend).mesh(scene, 1);
    scene.clean_cuts = true;
    CHECK(red_pixels() == 0);
    Pipeline pipeline(backend);
    pipeline.render(scene);
    CHECK(pipeline.mesh(scene, 1).positions == plain.positions);
  }
  scene.width = scene.height = 40;
  check_in_slabs(backend, scene);
}

TEST_ON_BOTH_BACKENDS("Pieces that are chosen before the cuts stay the same pieces", "[cuts]") {
  Pipeline pipeline(backend);
  Scene scene = two_balls();
  scene.surfaces().front().pieces.keep = Keep::largest;
  const auto rightmost = [&] {
    pipeline.render(scene);
    const Mesh mesh = pipeline.mesh(scene, 0);
    CHECK(count_pieces(mesh) == 1);
    return measure(mesh).bounds.value()[1].x;
  };
  for (const int way : {0, 1, 2, 3}) {
    CAPTURE(way);
    // Each cut leaves only a sliver of the large ball.
    scene.clip_plane = way < 3 ? std::optional(glm::dvec4(1, 0.1, 0, -39.5)) : std::nullopt;
    scene.surfaces().front().crop.first.x = way < 3 ? 0 : 38;
    scene.cap = way % 2 == 1;
    scene.clean_cuts = way == 2;
    scene.pieces_before_cuts = false;
    CHECK(rightmost() == Approx(61).margin(0.1));
    scene.pieces_before_cuts = true;
    CHECK(rightmost() == Approx(39.3).margin(0.1));
  }
  scene.width = scene.height = 40;
  scene.surfaces().front().crop.first.x = 30;
  check_in_slabs(backend, scene);

  // A box within the kept piece is all caps, and stays.
  scene.surfaces().front().crop = {{22, 18, 18}, {26, 22, 22}};
  CHECK(measure(pipeline.mesh(scene, 0)).volume.value() == Approx(64));
}

TEST_ON_BOTH_BACKENDS("NaN is outside, so turning the values over gives the same surface", "[cuts]") {
  const auto scene_with = [](double sign) {
    Scene scene = scene_of_field({70, 41, 41}, glm::dmat4(1), [&](glm::dvec3 at) {
      return at.y > 22 || at.x < 12 ? NAN : sign * (15 - glm::distance(at, centre));
    });
    scene.surfaces().front().inside = sign > 0 ? Inside::above : Inside::below;
    return scene;
  };
  for (const bool is_capped : {false, true}) {
    Scene above = scene_with(1);
    Scene below = scene_with(-1);
    above.cap = below.cap = is_capped;
    if (is_capped) above.clip_plane = below.clip_plane = glm::dvec4(tilted, 3 - glm::dot(tilted, centre));
    const Mesh mesh = Pipeline(backend).mesh(below, 0);
    const Mesh expected = Pipeline(backend).mesh(above, 0);
    CHECK(mesh.positions == expected.positions);
    CHECK(measure(mesh).volume.value() == Approx(measure(expected).volume.value()).epsilon(0.002));
  }
}

}  // namespace
}  // namespace isolens::testing
