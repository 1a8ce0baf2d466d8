#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <thread>

#include "render/pipeline.h"
#include "tests/support/tested_program.h"
#include "tests/window/running_viewer.h"
#include "volume/distinct_colours.h"

namespace isolens::test {
namespace {

const std::string sample = "gyroid:24:1";

bool comes_to_show(const RunningViewer& viewer, const Image& image) {
  return eventually([&] { return viewer.picture_on_screen() == image; });
}

/// Against the root mean square of each four pixels of `large`.
double largest_red_error_at_half_size(const Image& half, const Image& large) {
  double largest = 0;
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      double sum = 0;
      for (int i = 0; i < 4; ++i)
        sum += std::pow(large.pixels[(2 * y + i / 2) * large.width + 2 * x + i % 2].red, 2);
      largest = std::max(largest, std::abs(half.pixels[y * half.width + x].red - std::sqrt(sum / 4)));
    }
  }
  return largest;
}

}  // namespace

TEST_CASE("The screen shows the pipeline's very pixels, and follows the window's size", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {sample});
  CHECK(viewer.value("window") == "1280 720");
  CHECK(comes_to_show(viewer, render(scene_of(sample, viewer.control("viewport").size))));

  display.resize_window({901, 555});
  viewer.wait_for("window", "901 555");
  viewer.settle();
  CHECK(comes_to_show(viewer, render(scene_of(sample, viewer.control("viewport").size))));
  CHECK(viewer.quit() == 0);
  CHECK(std::filesystem::is_empty(home.path() / "work"));
}

TEST_CASE("A magnified image has square pixels, and a shrunken one is averaged", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {sample, "--size", "80x58"});
  REQUIRE(viewer.box("picture").size == glm::ivec2(880, 638));
  const Image small = render(scene_of(sample, {80, 58}));
  Image magnified{880, 638};
  for (int i = 0; i < 880 * 638; ++i)
    magnified.pixels.push_back(small.pixels[i / 880 / 11 * 80 + i % 880 / 11]);
  CHECK(comes_to_show(viewer, magnified));

  viewer.enter_value("Width", "400");
  viewer.enter_value("Height", "1276");
  REQUIRE(viewer.box("picture").size == glm::ivec2(200, 638));
  const Image large = render(scene_of(sample, {400, 1276}));
  CHECK(eventually([&] { return largest_red_error_at_half_size(viewer.picture_on_screen(), large) < 1; }));
}

TEST_CASE("Transparency is live, the status bar offers layers, and the inspector lists fragments",
          "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"sphere:24", "--size", "200x150"});
  viewer.enter_value("Opacity", "0.25");
  viewer.click("Transparency section");
  viewer.enter_value("Layers", "1");
  viewer.click("More layers");
  CHECK(viewer.number("Layers") == 2);
  Scene scene = scene_of("sphere:24", {200, 150});
  scene.surfaces().front().opacity = 0.25;
  scene.layers = 2;
  CHECK(viewer.screenshot() == render(scene));

  for (const char* control : {"Image section", "Inspect the layers"}) viewer.click(control);
  viewer.click("viewport");
  const auto faces = Pipeline(kernels::make_cpu_backend()).layers(scene, {100, 75, 101, 76}).index;
  viewer.wait_for("fragments", std::to_string(faces.at(0)) + " " + std::to_string(faces.at(1)) + " ");
  viewer.click("Picture");
  viewer.click("Face ids");
  scene.inspection = Inspection::id;
  CHECK(viewer.screenshot() == render(scene));
}

TEST_CASE("The sliders set the level and the size of the saved picture", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {sample});
  const double first_level = viewer.number("Level");
  const std::string first_count = viewer.value("vertices");

  viewer.drag_slider("Level", 0.8);
  viewer.drag_slider("Width", 0.2);
  viewer.drag_slider("Height", 0.3);
  const glm::ivec2 size(viewer.number("Width"), viewer.number("Height"));
  CHECK(viewer.number("Level") > first_level);
  CHECK(viewer.value("vertices") != first_count);
  CHECK(size.x < size.y);

  const Box picture = viewer.box("picture");
  CHECK(std::abs(picture.size.x - picture.size.y * size.x / size.y) <= 1);
  Scene scene = scene_of(sample, size);
  scene.surfaces().front().level = viewer.number("Level");
  CHECK(viewer.screenshot() == render(scene));

  viewer.click("Presets");
  viewer.click("1024 × 1024");
  CHECK(viewer.number("Width") == 1024);
  viewer.click("Fit window");
  CHECK(viewer.box("picture").size == viewer.control("viewport").size);
}

TEST_CASE("Typed values, the mode and colours reach the picture", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {sample, "--size", "200x150", "--azimuth", "70"});
  viewer.enter_value("Level", "0.375");  // 3, 7, 5 and Enter are keys of the view too.
  viewer.click("Both");
  viewer.enter_value("Radius", "2.5");
  viewer.enter_value("Width", "0");
  CHECK(viewer.value("notice") == "Width cannot be “0”: It takes a whole number from 1 to 16384.");
  viewer.click("Colour");
  viewer.click("Swatch 3");
  viewer.press("Escape");

  Scene scene = scene_of(sample, {200, 150});
  scene.camera().azimuth = 70;
  scene.surfaces().front().level = 0.375;
  scene.surfaces().front().colour = default_surface_colour(2);
  scene.mode = DrawMode::both;
  scene.point_radius = 2.5;
  CHECK(viewer.screenshot() == render(scene));

  viewer.enter_value("Level", "1e6");
  CHECK(viewer.value("triangles") == "0");
  CHECK(viewer.value("message").starts_with("No surface at this level: The data's range is -1."));
}

TEST_CASE("On a 2x display a 301x201 screenshot is 301x201, and a second one is a second file", "[window]") {
  VirtualDisplay display({1600, 1000}, 2);
  const ScratchFolder home;
  RunningViewer viewer(display, home, {sample, "--size", "301x201"});
  CHECK(viewer.control("viewport").corner.x == 640);

  const Image expected = render(scene_of(sample, {301, 201}));
  viewer.click("Scale");
  CHECK(comes_to_show(viewer, expected));
  CHECK(viewer.screenshot() == expected);
  const auto first = home.path() / "work" / "gyroid-24-1-001.png";
  CHECK(viewer.value("notice") == "Saved a 301 × 201 screenshot: " + as_program_spells(first));

  // Quitting straight after F12 loses nothing.
  const std::string first_bytes = home.read("work/gyroid-24-1-001.png");
  viewer.press("7");
  display.set_key("F12", true);
  display.set_key("F12", false);
  CHECK(viewer.quit() == 0);
  CHECK(home.read("work/gyroid-24-1-001.png") == first_bytes);
  CHECK(home.read("work/gyroid-24-1-002.png").starts_with("\x89PNG"));
}

TEST_CASE("The mouse and the keys move the camera", "[window]") {
  VirtualDisplay display({900, 600});
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"sphere:16", "--size", "160x120"});
  const glm::ivec2 centre = viewer.control("viewport").centre();
  const glm::ivec2 right = centre + glm::ivec2(80, 0);
  const glm::ivec2 above = centre - glm::ivec2(0, 80);

  viewer.press("1");
  CHECK(viewer.camera() == Camera{.azimuth = 0, .elevation = 0});
  viewer.drag(centre, right, Button::middle);
  const double panned = viewer.camera().pan.x;
  CHECK(panned < 0);
  viewer.drag(centre, above, Button::left, "Shift_L");
  CHECK(viewer.camera().pan.z < 0);
  viewer.drag(centre, right);
  CHECK(viewer.camera().azimuth < -10);
  viewer.drag(right, above, Button::left, "Control_L");
  CHECK(std::abs(viewer.camera().roll - 90) < 1);
  viewer.drag(centre, above, Button::right);
  const double zoomed = viewer.camera().zoom;
  CHECK(zoomed > 1);
  viewer.drag(centre, centre, Button::wheel_down);
  CHECK(viewer.camera().zoom < zoomed);
  viewer.press("Return");
  CHECK(viewer.camera() == scene_of("sphere:16", {160, 120}).camera());

  // The key and the release of Ctrl reach the window together.
  display.set_key("Control_L", true);
  viewer.settle();
  viewer.process().while_paused([&] {
    display.set_key("3", true);
    display.set_key("Control_L", false);
    display.set_key("3", false);
  });
  viewer.press("5");
  CHECK(viewer.camera().azimuth == -90);
  Scene scene = scene_of("sphere:16", {160, 120});
  scene.camera() = {.azimuth = -90, .elevation = 0, .orthographic = true};
  CHECK(viewer.screenshot() == render(scene));

  // On a busy machine two clicks can reach the window too far apart to be a double click.
  CHECK(eventually([&] {
    for (const bool is_down : {true, false, true, false}) display.set_button(Button::left, is_down);
    viewer.settle();
    return viewer.camera().pan != glm::dvec3(0);
  }));
  CHECK(std::abs(viewer.camera().pan.x + 0.4 * 16) < 0.1);

  viewer.press("h");
  CHECK(viewer.value("dialog") == "Help");
  viewer.press("h");
  CHECK(viewer.value("dialog").empty());
}

TEST_CASE("An idle window never wakes", "[window][posix]") {
#ifdef __SANITIZE_THREAD__
  SKIP("ThreadSanitizer's own thread wakes ten times a second");
#endif
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {sample, "--backend", "cpu"});
  viewer.click("Level field");
  display.move_pointer(viewer.control("backend").centre());
  CHECK(eventually([&] { return !viewer.value("tooltip").empty(); }));
  CHECK(eventually([&] {
    const long before = viewer.process().context_switches();
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    return before > 0 && viewer.process().context_switches() == before;
  }));
}

TEST_CASE("Interop that was asked for by name fails rather than falls back", "[window]") {
  const VirtualDisplay display;
  const ScratchFolder home;
  Process process({tested_program(), sample, "--backend", "cpu", "--present", "interop"},
                  {{"DISPLAY", display.name()}, {"XDG_SESSION_TYPE", "x11"}, {"HOME", home.path().string()}},
                  home.path(), home.path() / "log");
  REQUIRE(eventually([&] { return process.exit_code().has_value(); }));
  CHECK(process.exit_code() == 4);
  CHECK(home.read("log").find("needs the CUDA back end") != std::string::npos);
}

}  // namespace isolens::test
