// Things that would mislead or lose work without a word.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/decode/byte_order.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Two channels of 8x8x8, each with a block of its own brightness.
std::string two_channels() {
  std::string text =
      "NRRD0004\ntype: short\ndimension: 4\nsizes: 2 8 8 8\nkinds: vector domain domain domain\nencoding: "
      "ascii\n\n";
  for (int voxel = 0; voxel < 512; ++voxel) text += (voxel & 0666) == 0222 ? "1000 1600\n" : "0 0\n";
  return text;
}

/// An MGH of 8x8x8 bytes, with a block on the patient's left.
std::string small_mgh() {
  std::string bytes;
  for (const int32_t number : {1, 8, 8, 8, 1, 0, 0}) append_number(bytes, number, std::endian::big);
  append_number<int16_t>(bytes, 1, std::endian::big);
  for (const int number : {1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, -50, 20, 0})
    append_number(bytes, static_cast<float>(number), std::endian::big);
  bytes.resize(284);
  for (int voxel = 0; voxel < 512; ++voxel) bytes += (voxel & 0666) == 0222 ? 'd' : '\0';
  return bytes;
}

TEST_CASE("Keys that are typed straight after Ctrl+O all arrive", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  home.write("work/deep/two.nrrd", two_channels());
  RunningViewer viewer(display, home, {"sphere:12"});
  viewer.process().while_paused([&] {
    display.set_key("Control_L", true);
    display.type("o");
    display.set_key("Control_L", false);
    for (const char* const name : {"deep", "two.nrrd"}) {
      display.type(name);
      for (const bool is_down : {true, false}) display.set_key("Return", is_down);
    }
  });
  viewer.settle();
  CHECK(viewer.value("volume") == "two.nrrd");
}

TEST_CASE("A dialog refuses the scene's own input, and makes a missing folder", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  home.write("work/a.ply", two_channels());
  RunningViewer viewer(display, home, {"a.ply"});
  viewer.press("e", "Control_L");
  viewer.press("Return");
  CHECK_THAT(viewer.value("problem"), ContainsSubstring("The scene reads this file"));
  viewer.type("new/folder/b.ply");
  viewer.press("Return");
  CHECK(home.read("work/a.ply") == two_channels());
  CHECK(home.read("work/new/folder/b.ply").starts_with("ply"));
}

TEST_CASE("Each channel gets its own level, in one step to undo", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  home.write("work/two.nrrd", two_channels());
  RunningViewer viewer(display, home, {"two.nrrd"});
  CHECK(viewer.value("levels") == "500.5");
  viewer.press("Right");
  CHECK(viewer.value("levels") == "800.5");
  viewer.press("z", "Control_L");
  CHECK(viewer.value("levels") == "500.5");

  viewer.enter_value("Level", "300");
  viewer.press("Right");
  viewer.press("Left");
  CHECK(viewer.value("levels") == "300");
}

TEST_CASE("Another array gets its own level, even if the old one lies within its values", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  std::string file =
      "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 8 8 8\nPOINT_DATA 512\n";
  for (const std::string peak : {"10", "1000"}) {
    file += "SCALARS up_to_" + peak + " int\nLOOKUP_TABLE default\n";
    for (int voxel = 0; voxel < 512; ++voxel) file += (voxel & 0666) == 0222 ? peak + "\n" : "0\n";
  }
  home.write("work/two.vtk", file);
  RunningViewer viewer(display, home, {"two.vtk"});
  CHECK(viewer.value("levels") == "5.5");
  viewer.click("Array");
  viewer.click("choice up_to_1000: int32 on points");
  CHECK(viewer.value("array") == "up_to_1000");
  CHECK(viewer.value("levels") == "500.5");
}

TEST_CASE("Playback stops at a frame that cannot be read, and the picture is marked", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 256 256 64\nencoding: raw\n\n";
  for (int step = 0; step < 8; ++step)
    home.write("work/series/" + std::to_string(step) + ".nrrd",
               header + std::string(256, 'z') + std::string((4 << 20) - 256, 'a'));
  RunningViewer viewer(display, home, {"series"});
  std::filesystem::resize_file(home / "work/series/5.nrrd", 1000);
  display.type(" ");
  viewer.wait_for("outdated", "yes");
  viewer.settle();
  CHECK(viewer.value("playing") == "no");
  CHECK(viewer.value("Frame") == "5");
  CHECK_THAT(viewer.value("notice"), ContainsSubstring("5.nrrd"));
}

TEST_CASE("A file that is stored in RAS is read out in RAS, under that name", "[window]") {
  VirtualDisplay display({1600, 720});
  const ScratchFolder home;
  home.write("work/a.mgh", small_mgh());
  RunningViewer viewer(display, home, {"a.mgh"});
  const auto reading = [&] {
    display.move_pointer(viewer.box("picture").centre());
    viewer.settle();
    return viewer.value("pointed at");
  };
  CHECK_THAT(reading(), Catch::Matchers::StartsWith("-5") && ContainsSubstring("mm RAS"));
  viewer.open_section("View");
  viewer.click("LPS");
  CHECK_THAT(reading(), Catch::Matchers::StartsWith("5") && ContainsSubstring("mm LPS"));
}

}  // namespace
}  // namespace isolens::test
