#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "gui/picture/draft_policy.h"
#include "gui/session/playback.h"
#include "tests/gui/opened.h"

namespace isolens::gui {

TEST_CASE("Frames step round, and keep their distance", "[gui]") {
  CHECK_FALSE(find_series(make_scene(opened("head:8")), 0));
  Scene scene = make_scene(opened("head:8"));
  scene.volumes.push_back(opened("drops:6"));
  scene.surfaces = {{}, {.volume = 1}, {.volume = 1, .frame = 5}};
  scene.colouring = {.by = ColourBy::volume, .volume = 1};
  CHECK(find_series(scene, 2)->frame == 5);
  step_frames(scene, *find_series(scene, 0), -1);
  CHECK(scene.surfaces == std::vector<Surface>{{}, {.volume = 1, .frame = 47}, {.volume = 1, .frame = 4}});
  CHECK(scene.colouring.frame == 47);
}

TEST_CASE("A series plays evenly and skips nothing while the level is dragged", "[gui]") {
  // The window draws every 10 ms, and asks for 10 frames a second.
  const int render_ticks = GENERATE(1, 3, 25);
  Scene scene{.surfaces = {{}}};
  Surface& surface = scene.surfaces.front();
  PlaybackClock clock;
  DraftPolicy drafts;
  std::vector<int> first_ticks;
  for (int tick = 0, free_at = 0; tick < 1000; ++tick) {
    surface.level = tick;
    const bool is_ready = drafts.latest() && drafts.latest()->surfaces.front().frame == surface.frame;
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

}  // namespace isolens::gui
