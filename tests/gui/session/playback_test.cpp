#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "gui/picture/draft_policy.h"
#include "gui/session/playback.h"
#include "scene/sources.h"
#include "tests/gui/opened.h"

namespace isolens::gui {

TEST_CASE("Frames step round, and keep their distance", "[gui]") {
  Scene scene = make_scene(opened("head:8"));
  CHECK_FALSE(find_series(scene));
  const SourceId drops = add_source(scene, opened("drops:6"));
  scene.surfaces() = {{}, {.source = drops}, {.source = drops, .frame = 5}};
  scene.items.assign_ids();
  scene.colouring = {.by = ColourBy::volume, .source = drops};
  CHECK(find_series(scene, scene.surfaces()[2].id)->frame == 5);
  step_frames(scene, *find_series(scene), -1);
  CHECK(scene.surfaces()[0].frame == 0);
  CHECK(scene.surfaces()[1].frame == 47);
  CHECK(scene.surfaces()[2].frame == 4);
  CHECK(scene.colouring.frame == 47);
}

TEST_CASE("A series plays evenly and skips nothing while the level is dragged", "[gui]") {
  // The window draws every 10 ms, and asks for 10 frames a second.
  const int render_ticks = GENERATE(1, 3, 25);
  Scene scene;
  Surface& surface = scene.items.add(Surface{});
  PlaybackClock clock;
  DraftPolicy drafts;
  std::vector<int> first_ticks;
  for (int tick = 0, free_at = 0; tick < 1000; ++tick) {
    surface.level = tick;
    const bool is_ready = drafts.latest() && drafts.latest()->surfaces().front().frame == surface.frame;
    if (clock.tick(tick / 100.0, 10, is_ready)) ++surface.frame;
    if (!drafts.next_in_playback(scene, true, tick < free_at, tick / 100.0)) continue;
    free_at = tick + render_ticks;
    if (surface.frame == std::ssize(first_ticks)) first_ticks.push_back(tick);
  }
  const int interval = std::max(render_ticks, 10);
  CHECK(std::abs(std::ssize(first_ticks) - 1000 / interval) <= 1);
  for (size_t frame = 3; frame < first_ticks.size(); ++frame)
    CHECK(std::abs(first_ticks[frame] - first_ticks[frame - 1] - interval) <= std::min(render_ticks, 3));
}

TEST_CASE("With no surface, a series plays in its slices", "[gui]") {
  Scene scene = make_scene(opened("drops:6"));
  scene.surfaces().clear();
  CHECK_FALSE(find_series(scene));
  scene.views.emplace_back().slices.shown = true;
  REQUIRE(find_series(scene));
  step_frames(scene, *find_series(scene), 3);
  CHECK(sliced_frame(scene) == 3);
}

TEST_CASE("Frames are copied between surfaces of one id, wherever they are in the list", "[gui]") {
  Scene earlier = make_scene(opened("drops:6"));
  earlier.items.add(Surface{.frame = 5});
  Scene later = earlier;
  remove_item(later, later.surfaces().front().id);
  later.surfaces().front().frame = 9;
  copy_frames(later, earlier);
  CHECK(earlier.surfaces()[0].frame == 0);
  CHECK(earlier.surfaces()[1].frame == 9);
}

}  // namespace isolens::gui
