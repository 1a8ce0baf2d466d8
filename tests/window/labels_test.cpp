// The list of labels and their table, the layouts of the slices, and the tools that work on them.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "scene/views/framing.h"
#include "scene/views/slice_layout.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Nine bars lie side by side along x. Bar n is n voxels high, and has the label 10 n.
std::string write_bars(const ScratchFolder& home) {
  std::string voxels;
  for (int i = 0; i < 40 * 8 * 12; ++i) {
    const glm::ivec3 at(i % 40, i / 40 % 8, i / 320);
    const int bar = (at.x + 2) / 4;
    voxels += static_cast<char>(bar <= 9 && at.y > 1 && at.y < 6 && at.z > 0 && at.z <= bar ? 10 * bar : 0);
  }
  home.write("work/bars.tsv",
             "index\tname\tcolor\n30\tLeft_lobe\t#ff0000\n70\tRight_lobe\t#00ff00\n90\t%s##Stem\t#0000ff\n");
  return home.write("work/bars.nrrd",
                    "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 40 8 12\nspace: LPS\nspace directions: "
                    "(1,0,0) (0,1,0) (0,0,1)\nencoding: raw\n\n" +
                        voxels);
}

void click_twice(RunningViewer& viewer, VirtualDisplay& display, glm::ivec2 point) {
  display.move_pointer(point);
  viewer.settle();
  for (const bool is_down : {true, false, true, false}) display.set_button(Button::left, is_down);
  viewer.settle();
}

TEST_CASE("Labels are found, picked, renamed, measured and saved in the window", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {write_bars(home), "--values", "labels", "--size", "400x300"});
  Scene scene = scene_in(viewer);
  CHECK(scene.label_maps().at(0).style == LabelStyle::smooth);
  CHECK(scene.label_maps()[0].looks->at({0, 30}).colour == Colour{255, 0, 0});
  CHECK(viewer.value("labels rows") == "9");

  const glm::ivec2 stem = on_screen(viewer, scene, glm::dvec3(35.5, 1.5, 6));
  display.move_pointer(stem);
  viewer.wait_for("pointed label", "%s##Stem (90)");
  viewer.drag(stem, stem);
  viewer.wait_for("selected label", "90");
  click_twice(viewer, display, viewer.control("labels row 90").centre());
  viewer.type("Trunk");
  viewer.press("Return");
  CHECK(viewer.value("labels name 90") == "Trunk");

  viewer.click("labels search field");
  viewer.type("t lobe, 90");
  CHECK(viewer.value("labels rows") == "3");
  viewer.click("Show");
  viewer.click("Only these");
  viewer.click("labels eye 70");
  CHECK(scene_in(viewer).label_maps()[0].shown->only == std::set<LabelKey>{{0, 30}, {0, 90}});
  viewer.click("Undo");

  viewer.click("Measure");
  viewer.wait_for("table", "current");
  CHECK(viewer.value("Voxels of 70") == "112");
  viewer.click("Sort by Voxels");
  CHECK(viewer.control("table row 90").corner.y < viewer.control("table row 30").corner.y);
  viewer.click("Save CSV");
  viewer.click("Save");
  const std::string table = home.read("work/bars-labels.csv");
  CHECK(std::ranges::count(table, '\n') == 4);
  CHECK_THAT(table, ContainsSubstring("Trunk") && ContainsSubstring(",#00ff00,0,112,112,"));

  viewer.press("e", "Control_L");
  viewer.click("A file each");
  viewer.click("Export");
  CHECK_THAT(viewer.value("notice"), ContainsSubstring("in 3 files"));
}

TEST_CASE("Labels take the place of the only surface", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {write_bars(home), "--values", "intensities", "--level", "5", "--size", "120x90"});
  viewer.click("Add");
  viewer.click("Labels in its place");
  CHECK(viewer.value("levels").empty());
  viewer.wait_for("labels rows", "9");
}

TEST_CASE("Slices are laid out, maximised, measured on, and cut with a lasso", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {write_bars(home), "--values", "labels", "--size", "600x400", "--layout", "four-up"});
  const Box divider = viewer.control("Upright divider");
  viewer.drag(divider.corner + glm::ivec2(3, 30), on_screen(viewer, scene_in(viewer), glm::dvec2(180, 30)));
  CHECK(scene_in(viewer).view().slices.dividers.x == Catch::Approx(0.3).margin(0.01));
  click_twice(viewer, display, viewer.control("Coronal view").centre());
  const Scene scene = scene_in(viewer);
  CHECK(scene.view().slices.layout == SliceLayout::single);
  CHECK(scene.view().slices.axis == SliceAxis::coronal);

  const auto on_slice = [&](double x, double z) {
    return on_screen(viewer, scene, slice_views(scene).at(0).image_point({x, 4, z}));
  };
  viewer.open_section("Clean and measure");
  viewer.click("Angle");
  for (const glm::ivec2 point : {on_slice(30, 1), on_slice(10, 1), on_slice(19, 10)})
    viewer.drag(point, point);
  viewer.reveal("Clear Angle 1");
  CHECK(viewer.number("measured Angle 1") == Catch::Approx(45).margin(1));
  CHECK(scene_in(viewer).slices().cursor == scene.slices().cursor);

  viewer.click("Cut away");
  display.move_pointer(on_slice(25.5, -0.4));
  viewer.catch_up();
  display.set_button(Button::left, true);
  for (const glm::ivec2 point :
       {on_slice(25.5, -0.4), on_slice(39, -0.4), on_slice(39, 11), on_slice(25.5, 11)}) {
    display.move_pointer(point);
    viewer.catch_up();
  }
  display.set_button(Button::left, false);
  viewer.settle();
  viewer.click("Measure");
  viewer.wait_for("table rows", "6");
  viewer.press("z", "Control_L");
  viewer.wait_for("table rows", "9");

  click_twice(viewer, display, viewer.control("Coronal view").centre());
  CHECK(scene_in(viewer).view().slices.layout == SliceLayout::four_up);
}

}  // namespace
}  // namespace isolens::test
