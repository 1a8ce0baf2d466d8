// Pieces that are clicked, cavities that are filled, and regions that a lasso cuts away.
#include <catch2/catch_approx.hpp>

#include "render/pipeline.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

using namespace isolens;
using namespace isolens::testing;
using Catch::Approx;

namespace {

/// At x = 15 a ball of radius 12, with a hollow of radius 8 that holds a ball of radius 4. Balls of radius 5
/// and 6 lie at x = 36 and x = 52.
Scene nested_balls() {
  return scene_of_field({62, 31, 31}, glm::dmat4(1), [](glm::ivec3 at) {
    const auto from = [&](double x) { return glm::distance(glm::dvec3(at), {x, 15.2, 15.1}); };
    return std::max({2 - std::abs(from(15) - 10), 4 - from(15), 5 - from(36), 6 - from(52)});
  });
}

}  // namespace

TEST_ON_BOTH_BACKENDS("Clicked pieces are kept or removed, and cavities are filled", "[cleaning]") {
  Scene scene = nested_balls();
  Pipeline pipeline(backend);
  const auto check = [&](const PieceFilter& filter, uint64_t pieces, double volume) {
    scene.surfaces().front().pieces = filter;
    const SurfaceSummary summary = pipeline.summarise(scene, 0);
    CHECK(summary.pieces == pieces);
    CHECK(summary.volume.value_or(0) == Approx(volume).epsilon(0.04));
  };
  const double small_ones = ball_volume(5) + ball_volume(6);
  check({}, 5, ball_volume(12) - ball_volume(8) + ball_volume(4) + small_ones);
  check({.fills_cavities = true}, 3, ball_volume(12) + small_ones);
  check({.kept_points = {{41, 15, 15}, {58, 15, 15}}}, 2, small_ones);
  check({.removed_points = {{41, 15, 15}, {58, 15, 15}}}, 3,
        ball_volume(12) - ball_volume(8) + ball_volume(4));
  // The wall of the cavity goes with the ball around it.
  check({.removed_points = {{3, 15, 15}}}, 3, ball_volume(4) + small_ones);
}

TEST_ON_BOTH_BACKENDS("A lasso cuts away a prism or a cone, and leaves the surface closed", "[cleaning]") {
  Scene scene = nested_balls();
  Pipeline pipeline(backend);
  const double whole = pipeline.summarise(scene, 0).volume.value();
  LassoShape& shape =
      scene.items.add(Lasso{.shape = {{{44, -5, 0}, {70, -5, 0}, {70, 40, 0}, {44, 40, 0}}}}).shape;
  CHECK(pipeline.summarise(scene, 0).pieces == 4);
  CHECK(whole - pipeline.summarise(scene, 0).volume.value() == Approx(ball_volume(6)).epsilon(0.03));
  shape.keeps_inside = true;
  CHECK(pipeline.summarise(scene, 0).volume.value() == Approx(ball_volume(6)).epsilon(0.03));

  // From this eye, the outline's edge at x = 44 runs through the middle of the ball at x = 52.
  shape.eye = {36, 15, -15.1};
  CHECK(pipeline.summarise(scene, 0).volume.value() == Approx(ball_volume(6) / 2).epsilon(0.2));
  scene.lassos().clear();
  CHECK(pipeline.summarise(scene, 0).volume == whole);
}
