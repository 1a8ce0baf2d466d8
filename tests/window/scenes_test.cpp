#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/formats/png/read_image.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

void save_as(RunningViewer& viewer, const std::string& name) {
  viewer.press("a", "Control_L");
  viewer.type(name);
  viewer.press("Return");
}

}  // namespace

TEST_CASE("A screenshot, a saved scene and a killed window all lead back to the view", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  Image picture;
  {
    RunningViewer viewer(display, home, {"gyroid:16", "--size", "200x150", "--gizmo", "--scale-bar"});
    viewer.drag({700, 300}, {760, 340});
    const Camera camera = viewer.camera();
    picture = viewer.screenshot();
    viewer.press("s", "Control_L");
    save_as(viewer, "view");
    CHECK(render(stored_in(home / "work/view.json")) == picture);

    viewer.press("Return");
    REQUIRE(viewer.camera() != camera);
    display.drop_file(home / "work/gyroid-16-001.png");
    CHECK(eventually([&] { return viewer.camera() == camera; }));
    CHECK(eventually([&] { return stored_in(home / "state/isolens/last-view.json").camera() == camera; }));
  }
  // A run that only looks at the first sample does not replace it.
  RunningViewer(display, home, {"--size", "60x40"}).quit();
  RunningViewer viewer(display, home, {"--size", "60x40"});
  viewer.click("Restore the last view");
  CHECK(viewer.screenshot() == picture);
}

TEST_CASE("The export dialog previews and saves an image of its own size, and an animation", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"gyroid:16", "--size", "120x90"});
  viewer.press("i", "Control_L");
  viewer.enter_value("Width ", "301");
  viewer.enter_value("Height ", "201");
  viewer.click("With the gizmo");
  Scene scene = scene_of("gyroid:16", {301, 201});
  scene.view().gizmo = true;
  CHECK(viewer.box("preview").size == glm::ivec2(301, 201));

  viewer.click("Transparent");
  viewer.click("Export…");
  save_as(viewer, "figure");
  scene.background = {0, 0, 0, 0};
  CHECK(read_png(home / "work/figure.png") == render(scene));
  // 300 dpi is 0x2e23 pixels a metre.
  CHECK(home.read("work/figure.png").find(std::string("pHYs\0\0\x2e\x23", 8)) != std::string::npos);
  CHECK(viewer.screenshot().width == 120);

  viewer.press("i", "Control_L");
  viewer.click("90 mm");
  CHECK(viewer.value("Width ") == "1063");
  CHECK(viewer.value("Height ") == "710");
  viewer.enter_value("Resolution", "600");
  CHECK(viewer.value("Width ") == "2126");
  CHECK(viewer.value("Height ") == "1420");
  for (const char* control : {"Export…", "Cancel", "Turntable"}) viewer.click(control);
  CHECK(viewer.value("Width ") == "120");
  viewer.click("Image");
  viewer.click("1×");
  viewer.click("Embed the scene");
  viewer.click("Cancel");
  for (const char* control : {"File", "Save as a test…", "Save"}) viewer.click(control);
  CHECK_THAT(viewer.value("notice"), Catch::Matchers::StartsWith("Saved a test: "));
  CHECK(render(stored_in(home / "work/gyroid-16-test.png")) == read_png(home / "work/gyroid-16-test.png"));
  viewer.press("i", "Control_L");
  viewer.click("Embed the scene");
  viewer.click("Cancel");

  const auto export_turntable = [&] {
    viewer.press("i", "Control_L");
    viewer.click("Turntable");
    viewer.enter_value("Pictures", "3");
    if (!viewer.value("@Numbered PNGs").empty()) viewer.click("Numbered PNGs");
    viewer.click("Export…");
    save_as(viewer, "turn");
  };
  export_turntable();
  CHECK(stored_in(home / "work/turn-0002.png").camera().azimuth == scene.camera().azimuth + 240);
  export_turntable();
  CHECK(viewer.value("notice").ends_with("it is there already; choose another name"));

  // With no window manager, Wine gets keys only while the pointer is on its window.
  display.move_pointer({4, 4});
  display.resize_window({800, 480});
  viewer.wait_for("window", "800 480");
  viewer.press("i", "Control_L");
  viewer.click("Sweep");
  const Box button = viewer.control("Export…");
  CHECK(button.corner.y + button.size.y < 480 - 12);
}

}  // namespace isolens::test
