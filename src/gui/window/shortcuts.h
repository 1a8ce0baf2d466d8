#pragma once

#include <imgui.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace isolens::gui {

struct Workspace;

/// A key and what it does. The help lists them all.
struct Shortcut {
  enum class Group : uint8_t { view, edit, file };
  enum class Firing : uint8_t {
    once,
    /// It fires again and again while the key is held.
    repeatedly,
    /// It fires even while text is typed or a dialog is open.
    anywhere,
  };

  Group group;
  std::string_view keys;
  std::string_view description;
  ImGuiKeyChord chord;
  ImGuiKeyChord other_chord;
  void (*run)(Workspace& workspace);
  Firing firing = Firing::once;
};

std::span<const Shortcut> shortcuts();

/// Call this before any widget is drawn, so that the Enter which ends a typed value does nothing else.
void handle_shortcuts(Workspace& workspace);

}  // namespace isolens::gui
