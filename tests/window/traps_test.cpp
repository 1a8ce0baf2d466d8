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
