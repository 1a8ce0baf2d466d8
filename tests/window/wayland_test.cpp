// The window under Weston, which needs no screen. It takes no input there, so these only read its report.
#include <catch2/catch_test_macros.hpp>
#include <sstream>

#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

/// Starts the program in a Wayland session, and returns its report once the first picture is up.
std::string first_report(const ScratchFolder& home, const std::string& x_display) {
  const std::string top = home.path().string();
  Process viewer({ISOLENS_PROGRAM, "sphere:16"},
                 {{"XDG_RUNTIME_DIR", top},
                  {"XDG_SESSION_TYPE", "wayland"},
                  {"WAYLAND_DISPLAY", "socket"},
                  {"DISPLAY", x_display},
                  {"HOME", top},
                  {"XDG_STATE_HOME", top},
                  {"XDG_CACHE_HOME", top},
                  {"ISOLENS_UI_REPORT", top + "/report"}},
                 home.path(), home / "log");
  std::string report;
  eventually([&] {
    if (std::filesystem::exists(home / "report")) report = home.read("report");
    return report.find("\nbusy\tno") != std::string::npos || viewer.exit_code();
  });
  INFO(home.read("log"));
  REQUIRE(report.find("\nbusy\tno") != std::string::npos);
  return report;
}

std::istringstream line_of(const std::string& report, const std::string& name) {
  const size_t start = report.find('\n' + name + '\t');
  REQUIRE(start != std::string::npos);
  return std::istringstream(report.substr(start + name.size() + 2));
}

TEST_CASE("On Wayland at 200%, the first window fits the screen, and its picture has every pixel",
          "[window]") {
  const auto weston = find_program("weston");
  if (!weston) SKIP("this test needs Weston, which is not in PATH");
  const ScratchFolder home;
  std::filesystem::permissions(home.path(), std::filesystem::perms::owner_all);
  const Process compositor({weston->string(), "--backend=headless-backend.so", "--no-config", "--use-pixman",
                            "--width=1024", "--height=640", "--scale=2", "--socket=socket"},
                           {{"XDG_RUNTIME_DIR", home.path().string()}}, home.path(), home / "weston.log");
  REQUIRE(eventually([&] { return std::filesystem::exists(home / "socket"); }));

  const std::string report = first_report(home, "");
  CHECK(report.find("\nplatform\twayland") != std::string::npos);
  glm::ivec2 window{};
  line_of(report, "window") >> window.x >> window.y;
  CHECK((window.x > 800 && window.x <= 1024));
  CHECK((window.y > 500 && window.y <= 640));
  Box picture{};
  line_of(report, "picture") >> picture.corner.x >> picture.corner.y >> picture.size.x >> picture.size.y;
  CHECK(picture.corner.x + picture.size.x == 2 * window.x);
}

TEST_CASE("When Wayland fails, the window opens on X11", "[window]") {
  const VirtualDisplay display;
  const ScratchFolder home;
  CHECK(first_report(home, display.name()).find("\nplatform\tother") != std::string::npos);
}

}  // namespace
}  // namespace isolens::test
