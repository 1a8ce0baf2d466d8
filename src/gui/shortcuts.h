#pragma once

#include <imgui.h>

#include <span>
#include <string_view>

namespace isolens::gui {

struct Workspace;

/// The help overlay lists these.
struct Shortcut {
  std::string_view keys;
  std::string_view description;
  ImGuiKeyChord chord;
  ImGuiKeyChord other_chord;
  void (*run)(Workspace& workspace);
  /// Works even while text is typed or a dialog is open.
  bool is_global = false;
};

std::span<const Shortcut> shortcuts();

/// Call before any widget is drawn, so that the Enter which ends a typed value does nothing else.
void handle_shortcuts(Workspace& workspace);

}  // namespace isolens::gui
