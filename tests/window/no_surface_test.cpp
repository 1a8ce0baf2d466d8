#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>

#include "tests/window/running_viewer.h"

namespace isolens::test {

TEST_CASE("The last surface can be removed, the slices play on, and one click adds a surface", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"drops:16", "--size", "160x120", "--frame", "5"});
  Scene expected = scene_of("drops:16", {160, 120});
  viewer.click("Image section");
  for (const char* section : {"See inside", "Clean and measure", "Look"}) viewer.open_section(section);
  viewer.click("Crop");
  viewer.click("Remove 1");
  CHECK(viewer.value("message").starts_with("There is no surface"));
  for (const std::string control :
       {"Level field", "Opacity slider", "Vertices", "Crop", "Clip", "Caps", "Crop x first", "Smooth slider",
        "Save CSV", "Save totals", "Colour by", "Play"}) {
    CAPTURE(control);
    CHECK(viewer.value("@" + control).empty());
  }
  for (const char* key : {"f", "space", "Right", "Return"}) viewer.press(key);
  viewer.press("e", "Control_L");
  CHECK(viewer.value("dialog").empty());

  viewer.click("Slices");
  CHECK(viewer.number("Frame") == 5);
  viewer.press("Right");
  const Scene sliced = scene_in(viewer);
  CHECK(sliced.surfaces().empty());
  CHECK(sliced.slices().frame == 6);
  viewer.press("c", "Control_L");
  CHECK(viewer.value("notice").find(" --level none ") != std::string::npos);
  viewer.press("i", "Control_L");
  CHECK(viewer.value("@Sweep").empty());
  viewer.click("Frames");
  viewer.click("Cancel");

  viewer.click("Add a surface");
  expected.surfaces().front().frame = 6;
  expected.view().slices.shown = true;
  CHECK((viewer.screenshot() == render(expected)));
  viewer.press("z", "Control_L");
  CHECK(viewer.value("levels").empty());
  CHECK(viewer.quit() == 0);
  CHECK(home.read("log").find("fault in the interface") == std::string::npos);
}

TEST_CASE("Atoms with no surface are drawn, framed and measured", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  std::string cube = "title\ncomment\n2 0 0 0\n4 4 0 0\n5 0 4 0\n6 0 0 4\n8 0 3 8 10\n8 0 7 8 10\n";
  for (int i = 0; i < 120; ++i) cube += fmt::format("{}\n", i);
  RunningViewer viewer(display, home,
                       {home.write("atoms.cube", cube), "--size", "240x180", "--level", "none"});
  CHECK(viewer.value("message").empty());
  const double zoom = viewer.camera().zoom;
  viewer.press("1");
  viewer.press("f");
  CHECK(viewer.camera().zoom > zoom);

  const Scene scene = scene_in(viewer);
  viewer.open_section("Clean and measure");
  viewer.click("Distance");
  for (const Atom& atom : scene.first_volume()->atoms) {
    const glm::ivec2 point = on_screen(viewer, scene, atom.position);
    viewer.drag(point, point);
  }
  // The nuclei are 4 bohr apart, and the clicks land on the balls' fronts.
  CHECK(viewer.number("measured Length 1") > 1.9);
  CHECK(viewer.number("measured Length 1") < 2.2);
  viewer.click("Save CSV");
  viewer.click("Save");
  CHECK(home.read("work/atoms-measures.csv").find("\nruler,atoms.cube,") != std::string::npos);
}

}  // namespace isolens::test
