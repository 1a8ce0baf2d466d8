#include <catch2/catch_test_macros.hpp>

#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

TEST_CASE("One click goes between surfaces and voxels, and each is a step to undo", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"head:24", "--size", "120x90"});
  const Scene first = scene_in(viewer);
  viewer.click("Voxels");
  CHECK(viewer.value("Isosurface section").empty());
  viewer.click("Lung preset");
  const Scene voxels = scene_in(viewer);
  REQUIRE(voxels.renderings().size() == 1);
  CHECK(voxels.renderings().front().transfer.front().value < -900);
  CHECK_FALSE(voxels.surfaces().front().visible);
  for (const char* section : {"Clean and measure", "Look"}) {
    viewer.open_section(section);
    for (const std::string control : {"Smooth slider", "List pieces", "Wire mesh", "Colour by"}) {
      CAPTURE(control);
      CHECK(viewer.value("@" + control).empty());
    }
  }
  viewer.click("Together");
  const Surface surface = scene_in(viewer).surfaces().at(0);
  CHECK((surface.visible && surface.opacity < 0.5));
  viewer.click("Surfaces");
  CHECK((viewer.screenshot() == render(first)));
  for (int step = 0; step < 4; ++step) viewer.press("z", "Control_L");
  CHECK(scene_in(viewer).renderings().empty());
}

TEST_CASE("A transfer function's points are dragged, added and removed, and the whole is shifted",
          "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {"head:24", "--size", "120x90", "--transfer", "0:red:0,500:white:0.125"});
  const auto transfer = [&] { return scene_in(viewer).renderings().at(0).transfer; };
  const glm::ivec2 second = viewer.box("point 2").corner;
  viewer.drag(second, second + glm::ivec2(30, -20));
  const Transfer dragged = transfer();
  CHECK(dragged[0] == TransferPoint{0, {255, 0, 0}, 0});
  CHECK((dragged[1].value > 700 && dragged[1].opacity > 0.3));

  const glm::ivec2 free = viewer.control("Transfer function").corner + glm::ivec2(25, 25);
  viewer.drag(free, free + glm::ivec2(10, 0));
  const Transfer shifted = transfer();
  CHECK(shifted[0].value > 50);
  CHECK(std::abs(shifted[1].value - shifted[0].value - dragged[1].value) < 1e-9);

  display.move_pointer(free + glm::ivec2(0, 20));
  viewer.process().while_paused([&] {
    for (const bool is_down : {true, false, true, false}) display.set_button(Button::left, is_down);
  });
  viewer.settle();
  CHECK(transfer().size() == 3);
  const glm::ivec2 added = viewer.box("point 1").corner;
  viewer.drag(added, added, Button::right);
  CHECK(transfer() == shifted);

  viewer.open_section("See inside");
  viewer.click("Crop");
  viewer.enter_value("Crop x to", "10");
  CHECK(scene_in(viewer).renderings().at(0).crop.last.x == 10);
}

}  // namespace
}  // namespace isolens::test
