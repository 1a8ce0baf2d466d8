#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <set>
#include <thread>

#include "tests/gui/lone_voxels.h"
#include "tests/support/tested_program.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {

TEST_CASE("Undo and redo go through drags, wheel turns and openings, but not resizes", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"head:20", "--samples", "1"});
  const Camera first = viewer.camera();
  const double level = viewer.number("Level");
  display.resize_window({1000, 700});
  viewer.wait_for("window", "1000 700");
  CHECK(viewer.value("Undo") == "no");

  const glm::ivec2 centre = viewer.control("viewport").centre();
  viewer.drag(centre, centre + glm::ivec2(90, 30));
  const Camera orbited = viewer.camera();
  viewer.process().while_paused([&] {
    for (const bool is_down : {true, false, true, false, true, false})
      display.set_button(Button::wheel_up, is_down);
  });
  viewer.enter_value("Level", "123");
  display.drop_file(home.write("a.nrrd", lone_voxels_nrrd(1)));
  viewer.wait_for("volume", "a.nrrd");

  viewer.click("Undo");
  CHECK(viewer.value("volume") == "head:20");
  CHECK(viewer.number("Level") == 123);
  viewer.press("z", "Control_L");
  CHECK(viewer.number("Level") == level);
  CHECK(viewer.camera().zoom > orbited.zoom);
  viewer.press("z", "Control_L");
  CHECK(viewer.camera() == orbited);
  viewer.press("z", "Control_L");
  CHECK(viewer.camera() == first);
  CHECK(viewer.value("Undo") == "no");
  Scene scene = scene_of("head:20", viewer.control("viewport").size);
  scene.samples = 1;
  CHECK(viewer.screenshot() == render(scene));

  viewer.press("y", "Control_L");
  CHECK(viewer.camera() == orbited);
  display.set_key("Shift_L", true);
  viewer.press("z", "Control_L");
  display.set_key("Shift_L", false);
  viewer.click("Redo");
  CHECK(viewer.number("Level") == 123);

  // A volume that is gone cannot come back, and the open one stays.
  std::filesystem::remove(home / "a.nrrd");
  viewer.click("Redo");
  CHECK(viewer.value("notice").starts_with("Could not go back to a.nrrd"));
  CHECK(viewer.value("volume") == "head:20");
}

TEST_CASE("A series plays while the level is dragged, and that is one step to undo", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"drops:20", "--size", "120x90"});
  const double level = viewer.number("Level");
  viewer.press("Left");
  CHECK(viewer.value("Frame name") == "2.35 s");
  viewer.press("z", "Control_L");
  CHECK(viewer.number("Frame") == 0);

  display.type(" ");
  const Box slider = viewer.control("Level slider");
  display.move_pointer(slider.centre());
  viewer.catch_up();
  display.set_button(Button::left, true);
  std::set<std::string> frames;
  int moves = 0;
  CHECK(eventually([&] {
    display.move_pointer(slider.centre() - glm::ivec2(++moves % 40, 0));
    viewer.catch_up();
    frames.insert(viewer.value("Frame"));
    return frames.size() >= 6;
  }));
  display.set_button(Button::left, false);
  viewer.press("space");

  Scene scene = scene_of("drops:20", {120, 90});
  scene.surfaces().front().frame = static_cast<int>(viewer.number("Frame"));
  scene.surfaces().front().level = viewer.number("Level");
  CHECK(viewer.number("Level") != level);
  CHECK(viewer.screenshot() == render(scene));
  viewer.press("z", "Control_L");
  CHECK(viewer.number("Level") == level);
  CHECK(viewer.number("Frame") == scene.surfaces().front().frame);
  CHECK(viewer.value("Undo") == "no");
}

TEST_CASE("A half-written file is marked for as long as it is, and a new size is told", "[window][posix]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string file = home.write("a.nrrd", lone_voxels_nrrd(1));
  RunningViewer viewer(display, home, {file, "--size", "120x90", "--level", "30", "--level", "150"});
  CHECK(viewer.value("surface 1").empty());
  CHECK(viewer.value("surface 2") == "empty");
  std::fstream writer(file);
  writer << lone_voxels_nrrd(2) << std::flush;
  viewer.wait_for("vertices", "12");
  CHECK(viewer.value("notice").starts_with("Reloaded a.nrrd: It was still being written"));
  viewer.press("Escape");
  CHECK(viewer.value("half written") == "a.nrrd");
  writer.close();
  viewer.wait_for("half written", "");

  std::string halved = lone_voxels_nrrd(1);
  halved.replace(halved.find("4 5 6"), 5, "4 5 3").resize(halved.size() - 60);
  std::filesystem::rename(home.write("new", halved), file);
  viewer.wait_for("notice", "Reloaded a.nrrd: It was 4 × 5 × 6, and is now 4 × 5 × 3.");
}

TEST_CASE("A file that is cut short in a drag is waited for, and then reloads into the same view",
          "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string file = home.write("a.nrrd", lone_voxels_nrrd(1));
  RunningViewer viewer(display, home, {file, "--size", "120x90", "--level", "30"});
  const Camera first = viewer.camera();
  const glm::ivec2 centre = viewer.control("viewport").centre();
  display.move_pointer(centre);
  viewer.catch_up();
  display.set_button(Button::left, true);
  display.move_pointer(centre + glm::ivec2(40, 0));
  std::filesystem::resize_file(file, 90);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  display.move_pointer(centre + glm::ivec2(80, 20));
  display.set_button(Button::left, false);
  viewer.settle();
  CHECK(viewer.value("vertices") == "6");
  CHECK(viewer.value("notice").empty());
  const Camera camera = viewer.camera();
  CHECK(camera != first);

  home.write("a.nrrd", lone_voxels_nrrd(3));
  viewer.wait_for("vertices", "18");
  Scene scene = scene_of(file, {120, 90});
  scene.camera() = camera;
  scene.surfaces().front().level = 30;
  CHECK(viewer.screenshot() == render(scene));

  std::string brighter = lone_voxels_nrrd(1);
  brighter.back() = '\xfa';
  home.write("a.nrrd", brighter);
  viewer.wait_for("vertices", "9");
  viewer.press("c", "Control_L");
  CHECK(viewer.value("notice").starts_with("Copied the command"));
  CHECK(viewer.value("notice").find("--slice") == std::string::npos);
  viewer.press("z", "Control_L");
  CHECK(viewer.camera() == first);
  CHECK(viewer.value("vertices") == "9");
  CHECK(viewer.value("Undo") == "no");

  // Watching wakes the window's own thread no more than before. Wine itself wakes it, to look for the
  // pointer.
  if (tests_windows_program()) return;
  viewer.press("Escape");
  CHECK(eventually([&] {
    const long before = viewer.process().main_thread_switches();
    std::this_thread::sleep_for(std::chrono::milliseconds(1200));
    return before > 0 && viewer.process().main_thread_switches() == before;
  }));
}

TEST_CASE("A series that is read on demand gives a notice when it is cut short, and then reloads",
          "[window]") {
  // This is too large to be loaded whole. Frame N has N + `more` lone voxels, of 6 vertices each.
  const auto series = [](size_t more) {
    constexpr size_t frame_size = size_t{128} * 64 * 64;
    std::string voxels(40 * frame_size, '\0');
    for (size_t frame = 0; frame < 40; ++frame) {
      for (size_t i = 0; i < frame + more; ++i)
        voxels[frame * frame_size + 1 + 2 * i + size_t{128} * 65] = 100;
    }
    return "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 128 64 64 40\nkinds: domain domain domain time\n"
           "encoding: raw\n\n" +
           voxels;
  };
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string file = home.write("a.nrrd", series(1));
  REQUIRE(scene_of(file, {120, 90}).first_volume()->is_on_demand());
  RunningViewer viewer(display, home, {file, "--size", "120x90", "--level", "30", "--slices"});
  viewer.press("Right");
  CHECK(viewer.value("vertices") == "12");

  std::filesystem::resize_file(file, 1000);
  viewer.enter_value("Frame", "7");
  CHECK(viewer.value("notice").starts_with("The picture could not be updated: cannot read " + file));
  CHECK(viewer.value("vertices") == "12");

  home.write("a.nrrd", series(3));
  viewer.wait_for("vertices", "60");
  viewer.settle();
  CHECK(viewer.value("notice").starts_with("Reloaded a.nrrd"));
  CHECK_FALSE(viewer.value("@Suggestion 1").empty());
}

TEST_CASE("The first screen and the help fit 1280x720, and the layout outlasts the window", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  home.write("state/isolens/window-1", "isolens window 1\nwidth\t-7\nheight\t1e300\n\xff");
  {
    RunningViewer viewer(display, home, {"orbital:16", "--size", "120x90"});
    CHECK(viewer.value("window") == "1280 720");
    CHECK(viewer.value("hidden panel") == "0");
    CHECK(viewer.value("@Play").empty());
    viewer.press("h");
    CHECK(viewer.value("hidden help") == "0");
    viewer.press("Escape");
    viewer.click("Image section");
    viewer.click("Volume section");
    display.resize_window({901, 555});
    viewer.wait_for("window", "901 555");
    CHECK(viewer.quit() == 0);
  }
  const RunningViewer viewer(display, home, {"orbital:16", "--size", "120x90"});
  CHECK(viewer.value("window") == "901 555");
  CHECK(viewer.value("Volume section") == "open");
  CHECK(viewer.value("Image section") == "folded");
  CHECK(std::filesystem::is_empty(home / "work"));
}

}  // namespace isolens::test
