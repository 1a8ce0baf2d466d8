#include "fit/fit.h"

#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <glm/geometric.hpp>

#include "fit/picture_gradient.h"
#include "render/pipeline.h"
#include "scene/look.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

using namespace isolens;
using namespace isolens::fit;
using namespace isolens::testing;

namespace {

/// Four unequal blobs with no symmetry, on a mirrored grid of unequal spacing.
Scene blobs() {
  const glm::dmat4 index_to_world{{1, 0, 0, 0}, {0, -1.2, 0, 0}, {0, 0, 1.5, 0}, {500, -700, 100, 1}};
  Scene scene = scene_of_field({26, 21, 17}, index_to_world, [](glm::ivec3 voxel) {
    double sum = 0;
    for (const glm::dvec4 blob :
         {glm::dvec4(11, 11, 11, 5), {18, 9, 13, 3}, {9, 17, 15, 3.5}, {9, 6, 6, 2.5}}) {
      const double distance =
          glm::distance(glm::dvec3(voxel) * glm::dvec3(1, 1.2, 1.5), glm::dvec3(blob)) / blob.w;
      sum += std::exp(-distance * distance);
    }
    return sum;
  });
  scene.surfaces()[0].level = 0.5;
  scene.camera().zoom = 1.5;
  return scene;
}

Image picture_of(const BackendPointer& backend, const Scene& scene) {
  return Pipeline(backend).render(scene).download();
}

}  // namespace

TEST_ON_BOTH_BACKENDS("The picture's gradient follows its finite differences in every freedom", "[fit]") {
  Scene scene = blobs();
  SECTION("of blobs") {}
  SECTION("of coils that are smoothed and filtered") {
    scene = sample_scene("particle:48");
    scene.surfaces()[0].smoothing = 1;
    scene.surfaces()[0].pieces.keep = Keep::largest;
  }
  const Estimate at{scene.camera(), 0.4, scene.surfaces()[0].colour};
  PictureGradient gradient(*backend, scene);
  gradient.linearise(at);
  for (int freedom = 0; freedom < freedom_count; ++freedom) {
    constexpr double nudge = 0.01;
    const auto nudged = [&](double amount) {
      Step step{};
      step[freedom] = amount;
      return to_linear(picture_of(backend, with_estimate(scene, moved(at, step, bounding_sphere(scene)))),
                       scene.background);
    };
    LinearImage change = nudged(nudge);
    const LinearImage before = nudged(-nudge);
    for (size_t i = 0; i < change.pixels.size(); ++i)
      change.pixels[i] = (change.pixels[i] - before.pixels[i]) / static_cast<float>(2 * nudge);
    LinearImage weights = change;
    blur(weights, 8);
    double expected = 0;
    for (size_t i = 0; i < change.pixels.size(); ++i)
      expected += glm::dot(change.pixels[i], weights.pixels[i]);
    // The rim only stands in for the true edge.
    const double ratio = gradient.pull_back(weights)[freedom] / expected;
    CAPTURE(freedom, ratio);
    CHECK((ratio > 0.55 && ratio < 1.4));
  }
}

TEST_ON_BOTH_BACKENDS("A fit searches and descends on the surface as it is cleaned", "[fit]") {
  Scene scene = blobs();
  Surface& surface = scene.surfaces()[0];
  surface.level = 0.7;
  Pipeline pipeline(backend);
  const uint64_t as_stored = pipeline.surfaces(scene).count(0).faces;
  surface.smoothing = 0.6;
  const uint64_t smoothed = pipeline.surfaces(scene).count(0).faces;
  surface.pieces.keep = Keep::largest;
  const Mesh cleaned = pipeline.mesh(scene, 0);
  REQUIRE((smoothed != as_stored && cleaned.faces.size() < smoothed));

  LiveSurface live(*backend, scene);
  live.extract(scene);
  CHECK((live.mesh().positions.download(live.mesh().size.vertices) == cleaned.positions));
  const auto* const values = static_cast<const float*>(live.host_voxels().data);
  const kernels::EdgeId edge = live.mesh().edge_ids.download(1).front();
  const auto is_below = [&](kernels::Int3 voxel) {
    return values[(voxel.z * 21 + voxel.y) * 26 + voxel.x] < 0.7;
  };
  REQUIRE(live.host_voxels().type == ScalarType::f32);
  CHECK(is_below(edge.voxel) != is_below(edge.voxel + kernels::along(edge.axis, 1)));
}

TEST_ON_BOTH_BACKENDS("A fit recovers the view, the level and the colour", "[fit]") {
  Scene given = blobs();
  Scene truth = given;
  truth.camera() = {.azimuth = -115, .elevation = 52, .roll = 140, .zoom = 1.25, .pan = {1, -1.5, 0.5}};
  truth.surfaces()[0].level = 0.33;
  SECTION("on white") {
    truth.surfaces()[0].colour = {0x30, 0x70, 0xc0};
    truth.background = {255, 255, 255};
    truth.look = first_look;
  }
  SECTION("in parallel, from above, on nothing") {
    truth.camera().elevation = 90;
    truth.camera().orthographic = given.camera().orthographic = true;
    truth.background = {0, 0, 0, 0};
  }
  Progress progress;
  int shown = 0;
  const Result result = fit_picture(backend, given, Target(picture_of(backend, truth), "a.png"), progress,
                                    [&](const Estimate&) { ++shown; });
  const Scene& found = result.descended.scene;
  CHECK(degrees_between(found.camera(), truth.camera()) < 0.5);
  CHECK(std::abs(found.surfaces()[0].level - 0.33) < 0.01);
  CHECK(std::abs(found.surfaces()[0].colour.blue - truth.surfaces()[0].colour.blue) <= 2);
  CHECK(found.background == truth.background);
  CHECK(found.look == truth.look);
  CHECK(result.descended.is_close());
  CHECK(result.descended.error < result.searched.error / 3);
  CHECK(shown > 2);
}

TEST_CASE("A picture of something else is a poor match, and a fit can be stopped", "[fit]") {
  const auto backend = std::shared_ptr(kernels::make_cpu_backend());
  const Target other(picture_of(backend, sample_scene("gyroid:24:2")), "a.png");
  Progress progress;
  CHECK_FALSE(fit_picture(backend, blobs(), other, progress).descended.is_close());
  CHECK_THROWS_AS(fit_picture(backend, blobs(), other, progress, [&](const Estimate&) { progress.cancel(); }),
                  Cancelled);

  const Scene flat = scene_of_field({5, 4, 3}, glm::dmat4(1), [](glm::ivec3) { return 1; });
  Progress fresh;
  CHECK_THROWS_WITH(fit_picture(backend, flat, other, fresh),
                    Catch::Matchers::ContainsSubstring("no level gives a surface"));
  CHECK_THROWS_WITH(Target({30, 20, std::vector<Colour>(600)}, "blank.png"),
                    Catch::Matchers::StartsWith("cannot read blank.png: it shows nothing"));
}
