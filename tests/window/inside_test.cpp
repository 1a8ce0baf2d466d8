#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <glm/geometric.hpp>

#include "scene/views/framing.h"
#include "scene/views/slice_layout.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Approx;

/// A scan of 12 x 20 x 8 voxels, stored from left to right. A voxel's value spells its index: (3, 14, 5)
/// holds 51403.
std::string write_scan(const ScratchFolder& home) {
  std::string text =
      "NRRD0005\ntype: int\ndimension: 3\nsizes: 12 20 8\nspace: left-posterior-superior\n"
      "space directions: (-2,0,0) (0,1,0) (0,0,3)\nspace origin: (10,20,30)\nspace units: \"mm\" \"mm\" "
      "\"mm\"\n"
      "encoding: ascii\n\n";
  for (int i = 0; i < 12 * 20 * 8; ++i)
    text += fmt::format("{}\n", i % 12 + 100 * (i / 12 % 20) + 10000 * (i / 240));
  return home.write("scan.nrrd", text);
}

void click_button(VirtualDisplay& display, Button button, int times) {
  for (int click = 0; click < 2 * times; ++click) display.set_button(button, click % 2 == 0);
}

}  // namespace

TEST_CASE("The slice views follow the mouse and read out voxels, in a magnified image too", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(
      display, home,
      {write_scan(home), "--size", "420x300", "--level", "35000", "--elevation", "50", "--no-slices"});
  viewer.open_section("See inside");
  viewer.click("Slices");
  const Scene first = scene_in(viewer);
  const std::vector<SliceView> views = slice_views(first);
  REQUIRE(views.size() == 3);
  const auto place_of = [&](int view, const glm::dvec3& voxel) {
    return on_screen(viewer, first, views[view].image_point(voxel));
  };

  viewer.drag(place_of(0, {6, 6, 4}), place_of(0, {3, 14, 4}));
  click_button(display, Button::wheel_up, 1);
  viewer.settle();
  CHECK(viewer.number("Axial") == 5);
  CHECK(viewer.value("pointed voxel") == "3, 14, 5");
  CHECK(viewer.value("pointed value") == "51403");
  CHECK(viewer.value("pointed at") == "4.0, 34.0, 45.0 mm LPS");

  // A drag that leaves its view stops at the volume's border.
  viewer.drag(place_of(2, {3, 10, 2}), place_of(2, {3, -30, 2}));
  viewer.drag(place_of(1, {5, 0, 2}), place_of(1, {5, 0, 2}) + glm::ivec2(-120, -24), Button::right);
  Scene scene = scene_in(viewer);
  CHECK(scene.slices().cursor == glm::ivec3(3, 0, 2));
  const glm::dvec2 before = first.slices().window;
  const double width = before.y - before.x;
  CHECK(viewer.number("Window") == Approx(width / 2).epsilon(0.01));
  CHECK(viewer.number("Centre") == Approx(before.x + 0.4 * width).epsilon(0.01));
  CHECK(scene.camera() == first.camera());

  viewer.click("MIP");
  viewer.click("Axial plane");
  viewer.press("Escape");
  display.move_pointer(place_of(0, {9, 2, 0}));
  viewer.settle();
  CHECK(viewer.value("pointed voxel") == "9, 2, 7");
  CHECK(scene_in(viewer).view().slices.projected == Axes::z);

  // The surface lies where the value is 35000.
  const glm::dvec3 on_surface = world_position(*scene.first_volume(), {8, 16, 3.3392});
  const glm::ivec2 grip = on_screen(viewer, scene, on_surface);
  viewer.drag(grip, grip + glm::ivec2(50, -30), Button::middle);
  scene.camera() = viewer.camera();
  CHECK(glm::distance(glm::dvec2(on_screen(viewer, scene, bounding_sphere(scene).centre) -
                                 on_screen(viewer, first, bounding_sphere(scene).centre)),
                      {50, -30}) < 2);
  display.move_pointer(on_screen(viewer, scene, on_surface));
  viewer.settle();
  CHECK(viewer.value("pointed voxel") == "8, 16, 3");
  click_button(display, Button::left, 2);
  viewer.settle();
  CHECK(scene_in(viewer).slices().cursor == glm::ivec3(8, 16, 3));

  const glm::ivec2 middle = on_screen(viewer, scene, glm::dvec2(view_rect(scene).right, scene.height) / 2.0);
  viewer.drag(middle + glm::ivec2(150, 0), middle + glm::ivec2(0, -150), Button::left, "Control_L");
  CHECK(viewer.camera().roll == Approx(90).margin(1));
}

TEST_CASE("The slice views zoom about the pointer, pan with it, and are fitted again", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {write_scan(home), "--size", "420x300", "--slices", "--zoom", "1.5"});
  const Scene first = scene_in(viewer);
  const glm::ivec2 grip = on_screen(viewer, first, slice_views(first)[0].image_point({3, 14, 4}));
  display.move_pointer(grip);
  display.set_key("Control_L", true);
  click_button(display, Button::wheel_up, 3);
  display.set_key("Control_L", false);
  viewer.settle();
  CHECK(viewer.value("pointed voxel") == "3, 14, 4");
  CHECK(scene_in(viewer).view().slices.zoom == Approx(1.25 * 1.25 * 1.25));

  viewer.drag(grip, grip + glm::ivec2(-30, -12), Button::middle);
  viewer.drag(grip + glm::ivec2(-30, -12), grip + glm::ivec2(-50, -40), Button::left, "Shift_L");
  CHECK(viewer.value("pointed voxel") == "3, 14, 4");
  viewer.drag(grip, grip + glm::ivec2(0, -100), Button::left, "Control_L");
  const Scene zoomed = scene_in(viewer);
  CHECK(zoomed.view().slices.zoom == Approx(2 * 1.25 * 1.25 * 1.25));
  CHECK(zoomed.slices().cursor == first.slices().cursor);

  display.move_pointer(grip);
  viewer.press("f");
  CHECK(scene_in(viewer).view().slices == first.view().slices);
  CHECK(viewer.camera() == first.camera());
  viewer.open_section("See inside");
  viewer.enter_value("Zoom", "4");
  CHECK(scene_in(viewer).view().slices.pan == glm::dvec3(0.375));
  viewer.press("Return");
  CHECK(scene_in(viewer).view().slices == first.view().slices);
}

TEST_CASE("Handles move the crop box's faces, and slide and tilt the clip plane", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {write_scan(home), "--size", "420x300", "--level", "25000", "--level", "45000",
                        "--opacity", "0.5", "--zoom", "1", "--no-slices"});
  viewer.open_section("See inside");
  viewer.click("Crop");
  const Scene first = scene_in(viewer);
  const Volume& volume = *first.first_volume();
  viewer.drag(viewer.control("Crop x first").centre(),
              on_screen(viewer, first, world_position(volume, {4, 9.5, 3.5})));
  viewer.drag(viewer.control("Crop z last").centre(),
              viewer.control("Crop z last").centre() + glm::ivec2(0, 440));
  CHECK(viewer.number("Crop z to") == 1);
  viewer.enter_value("Crop z to", "6");
  viewer.drag_slider("Crop y", 0.01);
  viewer.enter_value("Crop y from", "2");
  Scene scene = scene_in(viewer);
  for (const Surface& surface : scene.surfaces())
    CHECK(surface.crop == kernels::CropBox{{4, 2, 0}, {11, 19, 6}});
  CHECK(scene.camera() == first.camera());
  viewer.click("Remove the crop");

  viewer.click("Clip");
  scene = scene_in(viewer);
  const glm::dvec3 centre(-1, 29.5, 40.5);
  CHECK(scene.surfaces() == first.surfaces());
  CHECK(scene.clip_plane == glm::dvec4(0, 1, 0, -centre.y));
  CHECK(scene.cap);
  viewer.drag(viewer.control("Slide the plane").centre(),
              on_screen(viewer, first, centre + glm::dvec3(0, 5, 0)));
  CHECK(viewer.number("Offset") == Approx(-5).margin(0.15));

  // With the ring over the knob, the plane faces the camera.
  viewer.drag(viewer.control("Tilt the plane").centre(), viewer.control("Slide the plane").centre());
  const glm::dvec4 tilted = scene_in(viewer).clip_plane.value();
  CHECK(glm::dot(glm::dvec3(tilted), Framing(first).view().forward) > 0.999);
  CHECK(glm::dot(tilted, glm::dvec4(centre + glm::dvec3(0, 5, 0), 1)) == Approx(0).margin(0.15));

  viewer.click("Face me");
  CHECK(viewer.number("Turn") == Approx(first.camera().azimuth));
  const glm::ivec2 knob = viewer.control("Slide the plane").centre();
  viewer.drag(knob, knob + glm::ivec2(0, -40));
  CHECK(viewer.number("Offset") < -1);

  viewer.click("Z");
  viewer.enter_value("Offset", "3");
  viewer.click("Flip");
  viewer.click("Caps");
  scene = scene_in(viewer);
  CHECK(scene.clip_plane == glm::dvec4(0, 0, 1, -43.5));
  CHECK_FALSE(scene.cap);
  CHECK(scene.camera() == first.camera());
  viewer.click("Remove the plane");
  CHECK(viewer.value("@Slide the plane").empty());
  CHECK(scene_in(viewer).clip_plane == std::nullopt);
}

TEST_CASE("A first cut is not capped when an outer cap would cover an inner surface", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(
      display, home,
      {write_scan(home), "--size", "90x60", "--level", "25000", "--level", "45000", "--no-clean-cuts"});
  viewer.open_section("See inside");
  viewer.click("Clip");
  const Scene scene = scene_in(viewer);
  CHECK(scene.clip_plane.has_value());
  CHECK_FALSE(scene.cap);
}

}  // namespace isolens::test
