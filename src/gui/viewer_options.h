#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "render/backend_choice.h"

namespace isolens::gui {

/// How a picture reaches the screen.
enum class PresentPath : uint8_t { automatic, interop, copy };

}  // namespace isolens::gui

template <>
inline constexpr auto isolens::enum_table<isolens::gui::PresentPath> =
    std::to_array<EnumEntry<gui::PresentPath>>({{gui::PresentPath::automatic, "auto"},
                                                {gui::PresentPath::interop, "interop"},
                                                {gui::PresentPath::copy, "copy"}});

namespace isolens::gui {

struct ViewerOptions {
  BackendChoice backend;
  PresentPath present = PresentPath::automatic;
  /// Whether the image's size follows the window's at first. A stored scene decides that for itself.
  bool fit_window = true;
  /// Whether screenshots hold their scene.
  bool embeds_scene = true;
  /// This opens the back end that draws the picture. A caller may put one of its own in its place.
  std::function<OpenedBackend(const BackendChoice&)> open_backend = isolens::open_backend;
};

/// There is no display, or it has no OpenGL 3.3. The message says which.
class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace isolens::gui
