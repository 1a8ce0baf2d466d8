#include "scene/time/movie.h"

#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "scene/time/series.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

Scene with_keyframes(const std::string& sample, const std::vector<FieldValue>& keyframes) {
  Scene scene = testing::sample_scene(sample);
  apply_settings({{"keyframe", keyframes}}, scene);
  return scene;
}

TEST_CASE("Settings pass through their keyframes smoothly, and never overshoot", "[movie]") {
  const Scene scene = with_keyframes(
      "sphere:16", {"1: azimuth=40 zoom=1", "2: azimuth=200 opacity=0", "4: azimuth=210 zoom=16"});
  const auto azimuth = [&](double seconds) { return scene_at(scene, seconds).camera().azimuth; };
  CHECK(azimuth(0) == scene.camera().azimuth);
  CHECK(azimuth(2) == 200);
  CHECK(azimuth(9) == 210);
  for (int step = 0; step < 400; ++step) CHECK(azimuth(step / 100.0) <= azimuth((step + 1) / 100.0));
  // The speed is the same just before and just after a keyframe.
  CHECK(azimuth(2) - azimuth(2 - 1e-5) == Approx(azimuth(2 + 1e-5) - azimuth(2)).epsilon(0.01));
  CHECK(scene_at(scene, 2.5).camera().zoom == Approx(4));
  CHECK(scene_at(scene, 1).surfaces()[0].opacity == Approx(0.5));
}

TEST_CASE("A cut slides in, a hidden surface fades, and a transfer function changes", "[movie]") {
  Scene scene = testing::sample_scene("sphere:17");
  apply_settings(
      {{"transfer", {"0:black:0,8:red:0.2"}},
       {"keyframe", {"2: clip=0,0,-2,8 visible=false crop=0,0,0,16,16,8 transfer=2:white:0,8:red:0.6"}}},
      scene);
  const Scene halfway = scene_at(scene, 1);
  CHECK_FALSE(scene_at(scene, 0).clip_plane);
  const double top = corners_of_sources(scene).back().z;
  CHECK(halfway.clip_plane == glm::dvec4(0, 0, -1, (top + 4) / 2));
  CHECK(halfway.surfaces()[0].visible);
  CHECK(halfway.surfaces()[0].opacity == Approx(0.5));
  CHECK(halfway.surfaces()[0].crop.last.z == 12);
  CHECK(transfer_text(halfway.renderings()[0].transfer) == "1:#808080:0,8:#ff0000:0.4");
  CHECK_FALSE(scene_at(scene, 2).surfaces()[0].visible);
}

TEST_CASE("A keyframe follows its surface when another is removed", "[movie]") {
  Scene scene = with_keyframes("orbital:16", {"1: opacity[0]=0.1 opacity[1]=0.2"});
  remove_item(scene, scene.surfaces()[0].id);
  CHECK(scene_at(scene, 1).surfaces()[0].opacity == 0.2);
  scene.items.add(Surface{});
  CHECK(scene_at(scene, 1).surfaces()[1].opacity == 1);
}

TEST_CASE("Stored keyframes turn the shorter way, and scrubbing leaves the movie as it was", "[movie]") {
  Scene scene = testing::sample_scene("sphere:16");
  for (const auto& [seconds, azimuth] : {std::pair(0, 170), std::pair(2, -170)}) {
    scene.camera().azimuth = azimuth;
    store_keyframe(scene, seconds);
  }
  CHECK(scene_at(scene, 1).camera().azimuth == Approx(180));

  Scene scrubbed = with_keyframes("sphere:16", {"2: roll=90"});
  go_to_moment(scrubbed, 1.5);
  CHECK(scene_at(scrubbed, 1).camera().roll == Approx(45));
  Scene faded = with_keyframes("sphere:16", {"2: visible=false"});
  for (const double seconds : {1, 1, 0}) go_to_moment(faded, seconds);
  CHECK(faded.surfaces()[0].opacity == 1);
}

TEST_CASE("A setting that no keyframe moves can still be changed", "[movie]") {
  Scene scene = testing::sample_scene("sphere:16");
  store_keyframe(scene, 0);
  scene.camera().zoom = 2;
  store_keyframe(scene, 1);
  scene.surfaces()[0].level = 3;
  scene.camera().zoom = 5;
  adopt_unmoved_settings(scene);
  CHECK(scene_at(scene, 0.5).surfaces()[0].level == 3);
  CHECK(scene_at(scene, 1).camera().zoom == 2);
  apply_settings({{"opacity", {0.25}}, {"at", {0.5}}}, scene);
  CHECK(scene.surfaces()[0].opacity == 0.25);
}

TEST_CASE("A bad keyframe is refused with its time and its cause", "[movie]") {
  const auto refusal = [](const std::vector<FieldValue>& keyframes) {
    with_keyframes("orbital:16", keyframes);
  };
  CHECK_THROWS_WITH(refusal({"azimuth=3"}), ContainsSubstring("a time and settings"));
  CHECK_THROWS_WITH(refusal({"-1: zoom=2"}), ContainsSubstring("from 0 to 3600"));
  CHECK_THROWS_WITH(refusal({"1: zoom=2", "1: zoom=3"}),
                    ContainsSubstring("at 1 s, an earlier keyframe has the same time"));
  CHECK_THROWS_WITH(refusal({"2: zoom=0"}), ContainsSubstring("at 2 s, zoom: expected a number from 0.01"));
  CHECK_THROWS_WITH(refusal({"2: size=9x9"}),
                    ContainsSubstring("'size' is none of the settings that can move"));
  CHECK_THROWS_WITH(refusal({"2: level[2]=1"}), ContainsSubstring("level[2]: the scene has 2 surfaces"));
  CHECK_THROWS_WITH(refusal({"2: level=1"}), ContainsSubstring("which surface"));
  CHECK_THROWS_WITH(refusal({"2: step=1"}), ContainsSubstring("step: expected a number from 0 to 0"));
}

TEST_ON_BOTH_BACKENDS("Between two steps a series shows the blend of their values", "[movie]") {
  const auto volume = std::make_shared<Volume>();
  volume->dims = {8, 2, 2};
  volume->frames = 3;
  auto* const values = reinterpret_cast<float*>(volume->allocate_voxels());
  for (int i = 0; i < 96; ++i) values[i] = static_cast<float>(i % 8 - 2 * (i >> 5));
  volume->preset_surfaces = {{.level = 0.5}};
  Scene scene = make_scene(volume);
  apply_settings({{"keyframe", {"4: step=2"}}}, scene);
  Pipeline pipeline(backend);
  for (const double seconds : {0.0, 0.5, 2.0, 3.25, 4.0}) {
    const Scene moment = scene_at(scene, seconds);
    CHECK(series_position(moment) == Approx(seconds / 2));
    CHECK(pipeline.mesh(moment, 0).positions.front().x == Approx(0.5 + seconds));
  }
}

}  // namespace
}  // namespace isolens
