#pragma once

#include "scene/scene.h"
#include "tests/window/virtual_display.h"

namespace isolens::test {

/// The program of this build, unless ISOLENS_TEST_PROGRAM names another.
std::string tested_program();

struct Box {
  glm::ivec2 corner;
  glm::ivec2 size;

  glm::ivec2 centre() const { return corner + size / 2; }
};

/// The real program, used as a person would. Each action returns once the window has come to rest.
class RunningViewer {
 public:
  /// It works in `home`/work, and keeps its state in `home`/state. The variable ISOLENS_TEST_PROGRAM may name
  /// another build of it.
  RunningViewer(VirtualDisplay& display, const ScratchFolder& home,
                const std::vector<std::string>& arguments);
  /// Uses a window that another thread of this process runs, and that writes its report to `home`/report.
  RunningViewer(VirtualDisplay& display, const ScratchFolder& home);

  /// Scrolls the side panel to the control if need be.
  void click(const std::string& control);
  void open_section(const std::string& title);
  /// `held_key` is a modifier, or empty.
  void drag(glm::ivec2 from, glm::ivec2 to, Button button = Button::left, const std::string& held_key = {});
  /// Drags from the slider's middle to a share of its length.
  void drag_slider(const std::string& name, double share);
  void press(const std::string& key, const std::string& held_key = {});
  void type(const std::string& text);
  void enter_value(const std::string& name, const std::string& text);
  /// Waits until all input so far has had its effect, and nothing is left to load, render or save.
  void settle() { nudge_pointer(true); }
  /// Waits until all input so far has been handled, whatever is still going on.
  void catch_up() { nudge_pointer(false); }
  int quit();

  /// Returns a line of the window's report, or nothing if it has none of that name.
  std::string value(const std::string& name) const;
  double number(const std::string& name) const { return std::stod(value(name)); }
  Box box(const std::string& name) const;
  Box control(const std::string& name) const { return box("@" + name); }
  /// Scrolls the side panel to a control, and returns its box.
  Box reveal(const std::string& name);
  /// Returns all the controls that are on the screen.
  std::vector<std::pair<std::string, Box>> controls() const;
  Camera camera() const;
  void wait_for(const std::string& name, const std::string& expected);

  /// Presses F12, and returns the file that it says it saved.
  std::filesystem::path save_screenshot();
  Image screenshot();
  /// What the screen shows where the picture is.
  Image picture_on_screen() const;
  Process& process() { return process_.value(); }

 private:
  void wait_for_start();
  std::optional<int> exit_code() { return process_ ? process_->exit_code() : std::nullopt; }
  void nudge_pointer(bool until_at_rest);
  void wait_until(const std::function<bool()>& condition, const std::string& what);

  VirtualDisplay& display_;
  const ScratchFolder& home_;
  std::optional<Process> process_;
};

/// What the window should show, worked out with no window.
Scene scene_of(const std::string& input, glm::ivec2 size);
Image render(const Scene& scene);
Scene stored_in(const std::filesystem::path& file);
/// The window's scene, from a screenshot that must show it.
Scene scene_in(RunningViewer& viewer);
/// Where the window shows a point of the picture, or a point of the world as the first view sees it.
glm::ivec2 on_screen(const RunningViewer& viewer, const Scene& scene, const glm::dvec2& image_point);
glm::ivec2 on_screen(const RunningViewer& viewer, const Scene& scene, const glm::dvec3& world);

}  // namespace isolens::test
