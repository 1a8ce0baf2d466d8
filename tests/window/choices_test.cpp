#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/writers/npy_header.h"
#include "tests/gui/lone_voxels.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string npy(int bright_count) { return npy_header("|u1", "6, 5, 4") + lone_voxels(bright_count); }

void choose(RunningViewer& viewer, const std::string& list, const std::string& row) {
  viewer.click(list);
  viewer.click("choice " + row);
}

}  // namespace

TEST_CASE("A raw file gets a dialog, whose answers can be put right later", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {home.write("work/dump.raw", "header:" + lone_voxels(1)), "--size", "120x90"});
  CHECK(viewer.value("notice").empty());
  viewer.press("Return");
  CHECK(viewer.value("verdict") == "Give the number of voxels along x, y and z.");
  for (const char* side : {"4", "5", "6"}) {
    viewer.type(side);
    viewer.press("Tab");
  }
  choose(viewer, "Type", "int16");
  CHECK(viewer.value("verdict") == "That is 113 bytes more than the file holds.");
  choose(viewer, "Type", "uint8");
  viewer.enter_value("Header", "7");
  CHECK(viewer.value("vertices") == "6");

  viewer.open_section("Volume");
  viewer.click("Edit Spacing");
  CHECK(viewer.value("verdict") == "That accounts for every byte of the file.");
  choose(viewer, "Units", "µm");
  viewer.enter_value("Spacing x", "0.5");
  CHECK(viewer.value("Spacing") == "0.5 µm");
  CHECK(viewer.value("vertices") == "6");
}

TEST_CASE("Axes, sequences and frames are chosen in the Volume section", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  home.write("work/step ##2.npy", npy(3));
  RunningViewer viewer(display, home,
                       {home.write("work/step ##1.npy", npy(1)), "--size", "120x90", "--azimuth", "77"});
  viewer.open_section("Volume");
  CHECK(viewer.value("Axes") == "zyx: 4 x 5 x 6");
  choose(viewer, "Axes", "xyz: 6 x 5 x 4");
  CHECK(viewer.value("Axes") == "xyz: 6 x 5 x 4");
  CHECK(viewer.camera().azimuth == 77);

  viewer.click("Open as a series");
  CHECK(viewer.value("@Open as a series").empty());
  CHECK(viewer.value("vertices") == "6");
  choose(viewer, "Frame name", "step ##2.npy");
  CHECK(viewer.value("vertices") == "18");
  choose(viewer, "Files", "this file alone");
  CHECK(viewer.value("vertices") == "6");
  CHECK(viewer.value("@Open as a series").empty());

  // The last section opens beneath the window's edge, unless the panel scrolls.
  viewer.open_section("View");
  CHECK_FALSE(viewer.value("@Orthographic").empty());
}

TEST_CASE("A folder opens as one volume, and all its warnings can be read", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  for (const char* name : {"a1", "a2", "a3", "b1", "b2"})
    home.write(std::string("work/run/") + name + ".npy", npy(name[0] == 'a' ? 1 : 2));
  RunningViewer viewer(display, home, {"sphere:16", "--size", "120x90"});
  viewer.press("o", "Control_L");
  viewer.click("row run");
  viewer.click("Open folder");
  CHECK(viewer.value("volume") == "run");
  CHECK(viewer.value("vertices") == "6");
  viewer.open_section("Volume");
  viewer.click("Read Warning");
  CHECK_THAT(viewer.value("warning 1"), ContainsSubstring("2 sequences"));
  viewer.click("Close");
  CHECK(viewer.value("dialog").empty());
}

}  // namespace isolens::test
