// Today's window takes up the state files that each release's window left. tests/release/record_window.py
// says what was done in that window.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <regex>

#include "tests/release/compare/differences.h"
#include "tests/release/releases.h"
#include "tests/support/tested_program.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;

fs::path lay_out_each_release(const ScratchFolder& home) {
  const fs::path folder = GENERATE(from_range(release::recorded_releases()));
  fs::copy(folder / "inputs", home / "work", fs::copy_options::recursive);
  // Windows takes forward slashes too, which JSON need not escape.
  const std::string home_name = (tests_windows_program() ? "Z:" : "") + home.path().string();
  for (const fs::path& file : fs::directory_iterator(folder / "window" / "state")) {
    home.write("state/isolens/" + file.filename().string(),
               std::regex_replace(release::read_file(file), std::regex("@HOME@"), home_name));
  }
  return folder / "window";
}

void check_same_view(RunningViewer& viewer, const ScratchFolder& home, const fs::path& recorded) {
  viewer.press("F12");
  const release::Picture before = release::decode_png(release::read_file(recorded / "screenshot.png"));
  const release::Picture today = release::decode_png(release::read_file(home / "work/beat-001.png"));
  release::Differences differences;
  differences.compare_pixels("the screenshot", before, today);
  // Only the first volume is a series.
  differences.compare_scenes("its scene", before.scene, today.scene, release::Json::array({true}));
  CHECK(viewer.quit() == 0);
  differences.compare_scenes("the last view", release::read_file(recorded / "state/last-view.json"),
                             home.read("state/isolens/last-view.json"), release::Json::array());
  INFO(differences.text());
  CHECK(differences.text().empty());
}

}  // namespace

TEST_CASE("A release's size, sections, speed and last view are restored", "[window][release]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const fs::path recorded = lay_out_each_release(home);
  CAPTURE(recorded);
  RunningViewer viewer(display, home, {"--restore", "--present", "copy"});
  CHECK(viewer.value("window") == "1010 660");
  CHECK(viewer.value("Isosurface section") == "folded");
  CHECK(viewer.value("Volume section") == "open");
  CHECK(viewer.value("Speed") == "5 fps");
  check_same_view(viewer, home, recorded);
}

TEST_CASE("A release's last view and recent files are offered", "[window][release]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const fs::path recorded = lay_out_each_release(home);
  CAPTURE(recorded);
  RunningViewer viewer(display, home, {"--size", "60x40"});
  viewer.click("Restore the last view");
  CHECK(viewer.value("volume") == "beat.nii");
  viewer.press("o", "Control_L");
  // Away from the working directory, only the list of recent files has these names.
  viewer.click("row Computer");
  CHECK(viewer.control("row beat.nii").corner.y < viewer.control("row scan.nrrd").corner.y);
  viewer.click("row scan.nrrd");
  CHECK(viewer.value("volume") == "scan.nrrd");
}

}  // namespace isolens::test
