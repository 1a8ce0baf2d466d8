// Steps at which people who had not read the manual went astray.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/writers/npy_header.h"
#include "tests/gui/lone_voxels.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Matchers::StartsWith;

TEST_CASE("A series becomes a movie with no keyframes, at the speed at which it plays", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"drops:8", "--size", "120x90"});
  viewer.open_section("Figure");
  viewer.click("Movie");
  viewer.click("Export the series…");
  CHECK(viewer.value("@Pictures slider").empty());
  CHECK(viewer.number("export rate") == 15);
  viewer.click("Turntable");
  CHECK(viewer.number("export rate") == 30);
}

TEST_CASE("A second volume can be set beside the first from its notice", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string spots = home.write("spots.npy", npy_header("|u1", "6, 5, 4") + lone_voxels(1));
  RunningViewer viewer(display, home, {spots, "--size", "160x90"});
  viewer.click("Add");
  viewer.click("Another volume…");
  viewer.type(home.write("more.npy", npy_header("|u1", "6, 5, 4") + lone_voxels(2)));
  viewer.press("Return");
  viewer.click("Show side by side");
  viewer.open_section("Figure");
  viewer.click("Views");
  CHECK_FALSE(viewer.value("@Caption b field").empty());
}

TEST_CASE("Labels that were opened first ask for their scan only until they have one", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"cells:12:4", "--size", "160x90"});
  viewer.click("Add");
  viewer.click("The labels' scan or stack…");
  viewer.type(home.write("scan.npy", npy_header("|u1", "6, 5, 4") + lone_voxels(2)));
  viewer.press("Return");
  viewer.click("Add");
  CHECK_FALSE(viewer.value("@Another volume…").empty());
  CHECK(viewer.value("@The labels' scan or stack…").empty());
}

TEST_CASE("An empty picture blames the filter of dust, and not the level", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {"sphere:16", "--level", "0", "--min-piece", "100", "--size", "120x90"});
  viewer.settle();
  CHECK_THAT(viewer.value("message"), StartsWith("Every piece is hidden as dust: None spans 100"));
}

TEST_CASE("A table of labels measures the heat map, and not the scan beneath it", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {"cells:16:4", "--add", "sphere:16", "--overlay", "drops:16", "--overlay-frame", "3",
                        "--size", "120x90"});
  viewer.click("Measure");
  viewer.wait_for("table", "current");
  CHECK(viewer.value("Measured volume") == "drops:16");
  CHECK(viewer.value("Measured frame") == "Frame 3");
}

}  // namespace
}  // namespace isolens::test
