// A stored scene with several views and rulers.
#include <catch2/catch_test_macros.hpp>
#include <glm/geometric.hpp>

#include "app/files.h"
#include "render/pipeline.h"
#include "scene/views/framing.h"
#include "scene/views/slice_layout.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

/// The second view covers the right of the first. It has slices, and leaves out the outer surface.
Scene save_two_views(const ScratchFolder& home) {
  Scene scene = scene_of("sphere:16", {400, 200});
  const ItemId outer = scene.surfaces().front().id;
  scene.items.add(Surface{.level = scene.surfaces().front().level + 2, .colour = {200, 40, 40}}).name =
      "core";
  scene.items.add(Ruler{.to = {4, 0, 0}});
  scene.items.add(Ruler{.to = {0, 0, 3}});
  scene.views.push_back(
      {.place = {0.55, 0, 1, 1}, .camera = {.azimuth = 120}, .slices = {.shown = true}, .hidden = {outer}});
  app::save_scene(scene, home / "views.json");
  return scene;
}

bool is_same_but_for_volumes(Scene scene, const Scene& other) {
  scene.sources = other.sources;
  return scene == other;
}

}  // namespace

TEST_CASE("A scene with several views and rulers opens whole, and is saved whole", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  Scene scene = save_two_views(home);
  RunningViewer viewer(display, home, {(home / "views.json").string()});
  CHECK(is_same_but_for_volumes(scene_in(viewer), scene));
  viewer.press("c", "Control_L");
  CHECK(viewer.value("notice").starts_with("No command was copied: Flags cannot state"));
  CHECK(viewer.value("notice").find("Save the scene") != std::string::npos);

  viewer.open_section("Clean and measure");
  viewer.reveal("Clear Length 2");
  CHECK(viewer.number("measured Length 2") == 3);
  viewer.click("Clear Length 1");
  viewer.click("Remove 1");
  viewer.press("s", "Control_L");
  viewer.press("Return");
  remove_item(scene, scene.rulers().front().id);
  remove_item(scene, scene.surfaces().front().id);
  CHECK(is_same_but_for_volumes(stored_in(home / "work/sphere-16-scene.json"), scene));
  CHECK(viewer.quit() == 0);
  CHECK(is_same_but_for_volumes(stored_in(home / "state/isolens/last-view.json"), scene));
}

TEST_CASE("The pointer reads, picks and turns the view that it is on, and handles keep off it", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const Scene scene = save_two_views(home);
  RunningViewer viewer(display, home, {(home / "views.json").string()});
  const Scene second = isolate_view(scene, 1);
  const kernels::PixelRect place = view_place(scene, 1);
  const auto in_second = [&](const glm::dvec2& point) {
    return on_screen(viewer, scene, point + glm::dvec2(place.left, 0));
  };

  display.move_pointer(in_second(slice_views(second).at(0).image_point({3, 11, 8})));
  viewer.settle();
  CHECK(viewer.value("pointed voxel") == "3, 11, 8");

  const int column = view_rect(second).right / 2;
  const glm::ivec2 middle = in_second({column + 0.5, 100.5});
  const glm::dvec3 on_core = Pipeline(kernels::make_cpu_backend()).pick(second, {column, 100}).value();
  viewer.open_section("Clean and measure");
  viewer.click("Distance");
  viewer.drag(middle, middle);
  viewer.drag(middle + 3, middle + 3);
  viewer.press("Escape");
  viewer.drag(middle, middle + glm::ivec2(40, 0));
  const Scene edited = scene_in(viewer);
  CHECK(glm::distance(edited.measurements().at(0).points.at(0), on_core) < 1e-3);
  CHECK(edited.rulers() == scene.rulers());
  CHECK(edited.camera() == scene.camera());
  CHECK(edited.views[1].camera.azimuth < 115);

  viewer.press("Escape");
  const auto second_on_screen = [&] {
    const glm::ivec2 corner = in_second({1, 0});
    return display.grab(corner, in_second({second.width, second.height}) - corner);
  };
  viewer.open_section("See inside");
  const Image plain = second_on_screen();
  viewer.click("Crop");
  CHECK_FALSE(viewer.value("@Crop x first").empty());
  CHECK(viewer.value("@Crop x last").empty());
  CHECK((second_on_screen() == plain));
}

}  // namespace isolens::test
