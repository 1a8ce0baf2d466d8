#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/writers/npy_header.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {

TEST_CASE("An empty frame of a series tells its own range, and its test tells what it misses", "[window]") {
  using Catch::Matchers::ContainsSubstring;
  std::string file = npy_header("|u1", "2, 4, 4, 4");
  for (const char peak : {'\x09', '\x64'}) file += std::string(21, '\0') + peak + std::string(42, '\0');
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(
      display, home,
      {home.write("work/pulse.npy", file), "--axes", "tzyx", "--level", "50", "--size", "120x90"});
  CHECK(viewer.value("message") == "No surface at this level: This frame's range is 0 to 9.");

  for (const char* control : {"File", "Save as a test…", "Save"}) viewer.click(control);
  CHECK_THAT(viewer.value("notice"), ContainsSubstring("No surface is in this picture") &&
                                         ContainsSubstring("only this one of the 2 frames"));
}

}  // namespace isolens::test
