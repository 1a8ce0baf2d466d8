// The window, its OpenGL context and Dear ImGui, each set up and torn down in order.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gui/window/desktop.h"

struct GLFWwindow;

namespace isolens::gui {

class Preferences;

class Window {
 public:
  /// The window has the size that was last stored, and is hidden until its first frame. Throws NoDisplay.
  Window(Desktop& desktop, const Preferences& preferences);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Another library in the process may have made its own OpenGL context the current one.
  void make_current();
  bool should_close() const;
  bool is_minimised() const;
  void set_title(const std::string& title);
  /// Stores the size if it has changed since the window opened.
  void store_size(Preferences& preferences);

  /// Whether the window was resized, uncovered or dropped on since the last call.
  bool take_change() { return std::exchange(has_changed_, false); }
  std::vector<std::string> take_dropped_paths() { return std::exchange(dropped_paths_, {}); }

  void begin_frame();
  /// Clears the screen, calls `draw_beneath`, and draws the widgets over that.
  void end_frame(const std::function<void()>& draw_beneath);

 private:
  void install_callbacks();

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  std::string title_;
  std::vector<std::string> dropped_paths_;
  std::array<int, 2> size_{};
  float content_scale_ = 0;
  double next_frame_time_ = 0;
  bool has_changed_ = false;
  bool is_shown_ = false;
};

/// Whether Dear ImGui is in the middle of a fade.
bool is_animating();

}  // namespace isolens::gui
