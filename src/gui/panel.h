// To add a panel, write panels/NAME.cpp with `Panel NAME_panel()`. CMakeLists.txt gives the order.
#pragma once

#include <cstdint>
#include <functional>

namespace isolens::gui {

struct Workspace;

enum class Place : uint8_t {
  /// Above the sections of the side panel.
  header,
  /// A part of the side panel that folds away. It is drawn only while a volume is open.
  section,
  footer,
  /// Over the picture, before it is updated: for input.
  viewport,
  /// Beneath the picture. It is drawn only while the scene has a volume with frames.
  timeline,
  status_bar,
  /// After the picture is updated. It opens its own cards or dialogs.
  overlay,
};

struct Panel {
  Place place;
  const char* title;
  /// Called on each frame. A panel with state of its own keeps it in this function object.
  std::function<void(Workspace&)> draw;
  bool open_at_first = true;
};

}  // namespace isolens::gui
