#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "io/samples/samples.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

/// 4x5x6 voxels in two frames. The first has one bright voxel, and so 6 vertices; the second has two.
std::string two_frame_nrrd() {
  constexpr size_t frame = 120;
  std::string voxels(2 * frame, '\0');
  const auto index = [](size_t x, size_t y, size_t z) { return x + 4 * (y + 5 * z); };
  voxels[index(1, 2, 3)] = voxels[frame + index(1, 2, 3)] = voxels[frame + index(2, 1, 1)] = 100;
  return "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 4 5 6 2\nkinds: domain domain domain time\nencoding: "
         "raw\n\n" +
         voxels;
}

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("A dropped file opens, and a bad one leaves it in place", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"sphere:16", "--size", "120x90"});
  const auto good = home.write("crâne %s ##1.nrrd", two_frame_nrrd());
  display.drop_file(good);
  viewer.wait_for("volume", "crâne %s ##1.nrrd");
  viewer.settle();
  CHECK(display.window_title() == "crâne %s ##1.nrrd - isolens");
  CHECK(viewer.value("vertices") == "6");
  viewer.drag_slider("Frame", 1);
  CHECK(viewer.value("vertices") == "12");

  display.drop_file(home.write("cut %n.nrrd", two_frame_nrrd().substr(0, 200)));
  CHECK(eventually(
      [&] { return viewer.value("notice").starts_with("Could not open cut %n.nrrd: cannot read "); }));
  Scene scene = scene_of(good, {120, 90});
  scene.surfaces().front().frame = 1;
  CHECK(viewer.screenshot() == render(scene));
  viewer.press("Escape");
  CHECK(viewer.value("notice").empty());
}

TEST_CASE("A bad argument opens the window with a notice, and a sample is a click away", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"missing.nii", "--level", "12345", "--size", "120x90"});
  CHECK(holds(viewer.value("notice"), "cannot read missing.nii"));
  CHECK(viewer.value("message").starts_with("No volume is open"));
  viewer.press("F12");
  CHECK(std::filesystem::is_empty(home.path() / "work"));

  viewer.click("Samples");
  viewer.click(std::string(std::ranges::find(built_in_samples(), default_sample, &SampleInfo::name)->title));
  CHECK(viewer.screenshot() == render(scene_of(std::string(default_sample), {120, 90})));

  // With the pair of surfaces that it has, the side panel still fits a 1280x720 window.
  CHECK(viewer.value("hidden panel") == "0");
}

TEST_CASE("The file browser works by keyboard and by mouse, and remembers", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  home.write("work/Scans/first.nrrd", two_frame_nrrd());
  home.write("work/Scans/second ##%s.nrrd", two_frame_nrrd());
  {
    RunningViewer viewer(display, home, {"sphere:16", "--size", "120x90"});
    viewer.press("o", "Control_L");
    viewer.type("none/");
    CHECK(viewer.value("folder error") == "No such file or directory");
    viewer.press("Escape");
    CHECK(viewer.value("dialog").empty());

    viewer.click("Open…");
    viewer.type("sc");
    viewer.press("Tab");
    CHECK(viewer.value("typing") == "Scans/");
    viewer.press("Return");
    viewer.press("Down");
    viewer.press("Down");
    viewer.press("Return");
    CHECK(viewer.value("volume") == "second ##%s.nrrd");

    viewer.press("o", "Control_L");
    viewer.click("row first.nrrd");
    viewer.click("Open");
    CHECK(viewer.value("volume") == "first.nrrd");
    CHECK(viewer.quit() == 0);
  }
  RunningViewer viewer(display, home, {"sphere:16", "--size", "120x90"});
  viewer.press("o", "Control_L");
  viewer.click("row second ##%s.nrrd");
  CHECK(viewer.value("volume") == "second ##%s.nrrd");
  CHECK(std::filesystem::exists(home.path() / "state" / "isolens" / "recent-files-1"));
}

TEST_CASE("A flag that does not suit the volume, and one with no effect, each get a notice", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  {
    const RunningViewer viewer(display, home,
                               {"sphere:12", "--size", "60x40", "--frame", "3", "--level", "1.5"});
    CHECK(viewer.value("notice").starts_with("--frame was left out: --frame: expected a frame of sphere:12"));
    CHECK(viewer.value("levels") == "1.5");
  }
  const RunningViewer viewer(display, home, {"sphere:12", "--size", "60x40", "--colour-map", "ember"});
  CHECK(viewer.value("notice") == "A note on a setting: --colour-map has no effect without --colour-by");
}

}  // namespace isolens::test
