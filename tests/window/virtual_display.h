#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>

#include "base/image.h"
#include "tests/support/scratch_folder.h"
#include "tests/window/process.h"

namespace isolens::test {

enum class Button : uint8_t { left = 1, middle, right, wheel_up, wheel_down };

/// An Xvfb of the test's own, with a mouse and a keyboard, for one window at a time.
class VirtualDisplay {
 public:
  /// Skips the test when Xvfb is not installed.
  explicit VirtualDisplay(glm::ivec2 size = {1280, 720}, int content_scale = 1);
  ~VirtualDisplay();

  const std::string& name() const { return name_; }

  // The points below are in the window's coordinates.
  void move_pointer(glm::ivec2 point);
  glm::ivec2 pointer() const { return pointer_; }
  void set_button(Button button, bool is_down);
  /// Keys have X's names, such as "Return".
  void set_key(const std::string& key, bool is_down);
  /// The text must be printable ASCII.
  void type(const std::string& text);
  /// Drops a file on the window, as a file manager would.
  void drop_file(const std::filesystem::path& file);

  void resize_window(glm::ivec2 size);
  std::string window_title() const;
  Image grab(glm::ivec2 corner, glm::ivec2 size) const;

 private:
  /// Keeps Xlib's macros out of the tests.
  struct Connection;

  ScratchFolder scratch_;
  std::optional<Process> server_;
  std::string name_;
  std::unique_ptr<Connection> connection_;
  glm::ivec2 pointer_{0};
};

}  // namespace isolens::test
