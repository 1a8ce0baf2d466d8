#include "tests/window/running_viewer.h"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <sstream>

#include "app/open.h"
#include "io/formats/png/read_image.h"
#include "io/open/open_volume.h"
#include "render/pipeline.h"
#include "scene/first_picture.h"
#include "scene/views/framing.h"

namespace isolens::test {
namespace {

void start(std::optional<Process>& process, const VirtualDisplay& display, const ScratchFolder& home,
           std::vector<std::string> arguments) {
  const std::filesystem::path& top = home.path();
  std::filesystem::create_directory(top / "work");
  std::filesystem::remove(top / "report");
  std::filesystem::create_directory(top / "tmp");
  arguments.insert(arguments.begin(), tested_program());
  process.emplace(std::move(arguments),
                  std::map<std::string, std::string>{{"DISPLAY", display.name()},
                                                     {"XDG_SESSION_TYPE", "x11"},
                                                     {"WAYLAND_DISPLAY", (top / "none").string()},
                                                     {"XMODIFIERS", ""},
                                                     {"HOME", top.string()},
                                                     {"TMPDIR", (top / "tmp").string()},
                                                     {"XDG_STATE_HOME", (top / "state").string()},
                                                     {"XDG_CACHE_HOME", (top / "cache").string()},
                                                     {"CUDA_CACHE_PATH", (top / "cache" / "cuda").string()},
                                                     {"ISOLENS_UI_REPORT", (top / "report").string()}},
                  top / "work", top / "log");
}

std::string value_in(const std::string& report, const std::string& name) {
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name + '\t')) return line.substr(name.size() + 1);
  }
  return {};
}

std::optional<Box> box_in(const std::string& text) {
  Box box{};
  std::istringstream numbers(text);
  return numbers >> box.corner.x >> box.corner.y >> box.size.x >> box.size.y ? std::optional(box)
                                                                             : std::nullopt;
}

}  // namespace

std::string tested_program() {
  const char* const other = std::getenv("ISOLENS_TEST_PROGRAM");
  return other != nullptr ? std::filesystem::absolute(other).string() : ISOLENS_PROGRAM;
}

RunningViewer::RunningViewer(VirtualDisplay& display, const ScratchFolder& home,
                             const std::vector<std::string>& arguments)
    : display_(display), home_(home) {
  start(process_, display, home, arguments);
  wait_for_start();
}

RunningViewer::RunningViewer(VirtualDisplay& display, const ScratchFolder& home)
    : display_(display), home_(home) {
  wait_for_start();
}

void RunningViewer::wait_for_start() {
  wait_for("busy", "no");
  display_.move_pointer({4, 4});
  settle();
}

void RunningViewer::wait_until(const std::function<bool()>& condition, const std::string& what) {
  if (eventually([&] { return condition() || exit_code(); }) && !exit_code()) return;
  FAIL("waited in vain for " << what << "\nexit code: " << exit_code().value_or(-1) << "\n"
                             << home_.read("log") << home_.read("report"));
}

void RunningViewer::wait_for(const std::string& name, const std::string& expected) {
  wait_until([&] { return value(name) == expected; }, name + " to be " + expected);
}

void RunningViewer::nudge_pointer(bool until_at_rest) {
  // Input is handled in order, so a nudge of the pointer marks the end of it. The report may be old, and show
  // the pointer there by chance; it cannot also show it back again before both moves were handled.
  const glm::ivec2 here = display_.pointer();
  for (const glm::ivec2 point : {here + glm::ivec2(1, 0), here}) {
    display_.move_pointer(point);
    const std::string expected = fmt::format("{} {}", point.x, point.y);
    wait_until(
        [&] {
          const std::string report = home_.read("report");
          return value_in(report, "pointer") == expected &&
                 (point != here || !until_at_rest || value_in(report, "busy") == "no");
        },
        until_at_rest ? "the window to rest" : "the window to answer");
  }
}

void RunningViewer::click(const std::string& control_name) {
  const glm::ivec2 centre = reveal(control_name).centre();
  drag(centre, centre);
}

void RunningViewer::open_section(const std::string& title) {
  if (value(title + " section") != "open") click(title + " section");
}

Box RunningViewer::reveal(const std::string& name) {
  const glm::ivec2 margin(4, 120);
  for (const Button wheel : {Button::wheel_down, Button::wheel_up}) {
    for (int turn = 0; turn < 16 && value("@" + name).empty(); ++turn) drag(margin, margin, wheel);
  }
  return control(name);
}

std::vector<std::pair<std::string, Box>> RunningViewer::controls() const {
  std::vector<std::pair<std::string, Box>> found;
  std::istringstream lines(home_.read("report"));
  for (std::string line; std::getline(lines, line);) {
    const size_t tab = line.rfind('\t');
    if (line.starts_with('@'))
      found.emplace_back(line.substr(1, tab - 1), box_in(line.substr(tab + 1)).value());
  }
  return found;
}

void RunningViewer::drag(glm::ivec2 from, glm::ivec2 to, Button button, const std::string& held_key) {
  display_.move_pointer(from);
  wait_for("pointer", fmt::format("{} {}", from.x, from.y));
  if (!held_key.empty()) display_.set_key(held_key, true);
  display_.set_button(button, true);
  display_.move_pointer((from + to) / 2);
  display_.move_pointer(to);
  display_.set_button(button, false);
  if (!held_key.empty()) display_.set_key(held_key, false);
  settle();
}

void RunningViewer::drag_slider(const std::string& name, double share) {
  const Box slider = reveal(name + " slider");
  drag(slider.centre(), {slider.corner.x + static_cast<int>(share * slider.size.x), slider.centre().y});
}

void RunningViewer::press(const std::string& key, const std::string& held_key) {
  if (!held_key.empty()) display_.set_key(held_key, true);
  display_.set_key(key, true);
  display_.set_key(key, false);
  if (!held_key.empty()) display_.set_key(held_key, false);
  settle();
}

void RunningViewer::type(const std::string& text) {
  display_.type(text);
  settle();
}

void RunningViewer::enter_value(const std::string& name, const std::string& text) {
  click(name + " field");
  press("a", "Control_L");
  display_.type(text);
  press("Return");
}

int RunningViewer::quit() {
  display_.set_key("Control_L", true);
  display_.type("q");
  display_.set_key("Control_L", false);
  REQUIRE(eventually([&] { return exit_code().has_value(); }));
  return exit_code().value_or(-1);
}

std::string RunningViewer::value(const std::string& name) const {
  return value_in(home_.read("report"), name);
}

Box RunningViewer::box(const std::string& name) const {
  const std::optional<Box> box = box_in(value(name));
  if (!box) FAIL(name << " is not on the screen\n" << home_.read("report"));
  return *box;
}

Camera RunningViewer::camera() const {
  Camera camera;
  std::istringstream numbers(value("camera"));
  numbers >> camera.azimuth >> camera.elevation >> camera.roll >> camera.zoom >> camera.pan.x >>
      camera.pan.y >> camera.pan.z;
  return camera;
}

std::filesystem::path RunningViewer::save_screenshot() {
  press("F12");
  // The log is read and not the notice, which fades.
  const std::string log = home_.read("log");
  const std::string marker = "isolens: saved ";
  const size_t found = log.rfind(marker);
  if (found == std::string::npos) FAIL("no screenshot was saved\n" << log);
  const size_t start = found + marker.size();
  std::string path = log.substr(start, log.find('\n', start) - start);
  // Under Wine, this drive is the root.
  if (path.starts_with("Z:")) std::ranges::replace(path.erase(0, 2), '\\', '/');
  return home_ / "work" / path;
}

Image RunningViewer::screenshot() { return read_png(save_screenshot()); }

Image RunningViewer::picture_on_screen() const {
  const Box picture = box("picture");
  return display_.grab(picture.corner, picture.size);
}

Scene scene_of(const std::string& input, glm::ivec2 size) {
  Progress progress;
  Scene scene = make_window_scene(open_volume(input, progress));
  scene.width = size.x;
  scene.height = size.y;
  return scene;
}

Image render(const Scene& scene) { return Pipeline(kernels::make_cpu_backend()).render(scene).download(); }

Scene stored_in(const std::filesystem::path& file) {
  Progress progress;
  return app::open({file.string()}, progress).scene;
}

Scene scene_in(RunningViewer& viewer) {
  const std::filesystem::path file = viewer.save_screenshot();
  Scene scene = stored_in(file);
  CHECK((render(scene) == read_png(file)));
  return scene;
}

glm::ivec2 on_screen(const RunningViewer& viewer, const Scene& scene, const glm::dvec2& image_point) {
  const Box picture = viewer.box("picture");
  return glm::dvec2(picture.corner) +
         image_point * glm::dvec2(picture.size) / glm::dvec2(scene.width, scene.height);
}

glm::ivec2 on_screen(const RunningViewer& viewer, const Scene& scene, const glm::dvec3& world) {
  return on_screen(viewer, scene, Framing(scene).image_point(world).value());
}

}  // namespace isolens::test
