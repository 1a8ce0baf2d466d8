#include "gui/shortcuts.h"

#include <array>

#include "gui/actions.h"

namespace isolens::gui {
namespace {

template <StandardView Direction>
void look(Workspace& workspace) {
  look_from(workspace.scene.camera, Direction, ImGui::GetIO().KeyCtrl);
}

void toggle_projection(Workspace& workspace) {
  workspace.scene.camera.orthographic = !workspace.scene.camera.orthographic;
}

void back_out(Workspace& workspace) {
  workspace.loader.cancel();
  workspace.notices.dismiss_all();
}

constexpr auto table = std::to_array<Shortcut>({
    {"1", "Front view", ImGuiKey_1, ImGuiKey_Keypad1, look<StandardView::front>},
    {"3", "Side view", ImGuiKey_3, ImGuiKey_Keypad3, look<StandardView::side>},
    {"7", "Top view", ImGuiKey_7, ImGuiKey_Keypad7, look<StandardView::top>},
    {"9", "Isometric view", ImGuiKey_9, ImGuiKey_Keypad9, look<StandardView::isometric>},
    {"5", "Perspective or orthographic", ImGuiKey_5, ImGuiKey_Keypad5, toggle_projection},
    {"Enter", "Reset the view", ImGuiKey_Enter, ImGuiKey_KeypadEnter,
     [](Workspace& workspace) { reset_view(workspace.scene); }},
    {"Ctrl+O", "Open a file", ImGuiMod_Ctrl | ImGuiKey_O, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_browsing = true; }},
    {"Ctrl+S", "Save the scene", ImGuiMod_Ctrl | ImGuiKey_S, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_saving_scene = workspace.has_volume(); }},
    {"Ctrl+I", "Export an image", ImGuiMod_Ctrl | ImGuiKey_I, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_exporting_image = workspace.has_volume(); }},
    {"Ctrl+C", "Copy as command", ImGuiMod_Ctrl | ImGuiKey_C, ImGuiKey_None,
     [](Workspace& workspace) { copy_as_command(workspace, workspace.scene); }},
    {"Ctrl+E", "Export the mesh", ImGuiMod_Ctrl | ImGuiKey_E, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_exporting_mesh = workspace.has_volume(); }},
    {"F12", "Save a screenshot", ImGuiKey_F12, ImGuiKey_None, save_screenshot, true},
    {"Esc", "Stop loading, clear notices", ImGuiKey_Escape, ImGuiKey_None, back_out},
    {"H", "This help", ImGuiKey_H, ImGuiKey_F1,
     [](Workspace& workspace) { workspace.is_showing_help = true; }},
    {"Ctrl+Q", "Quit", ImGuiMod_Ctrl | ImGuiKey_Q, ImGuiKey_None,
     [](Workspace& workspace) { workspace.should_quit = true; }, true},
});

/// Modifiers that the chord does not name are left for the action to read.
bool is_pressed(ImGuiKeyChord chord) {
  const ImGuiKeyChord modifiers = chord & ImGuiMod_Mask_;
  return chord != ImGuiKey_None && (ImGui::GetIO().KeyMods & modifiers) == modifiers &&
         ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), false);
}

}  // namespace

std::span<const Shortcut> shortcuts() { return table; }

void handle_shortcuts(Workspace& workspace) {
  const bool keys_are_taken = (ImGui::IsAnyItemActive() && ImGui::GetIO().WantTextInput) ||
                              ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  for (const Shortcut& shortcut : table) {
    if (keys_are_taken && !shortcut.is_global) continue;
    if (is_pressed(shortcut.chord) || is_pressed(shortcut.other_chord)) shortcut.run(workspace);
  }
}

}  // namespace isolens::gui
