#include "gui/window/shortcuts.h"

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
  workspace.tool = Tool::none;
  workspace.notices.dismiss_all();
}

using enum Shortcut::Group;
using enum Shortcut::Firing;

constexpr auto table = std::to_array<Shortcut>({
    {view, "1", "Front view", ImGuiKey_1, ImGuiKey_Keypad1, look<StandardView::front>},
    {view, "3", "Side view", ImGuiKey_3, ImGuiKey_Keypad3, look<StandardView::side>},
    {view, "7", "Top view", ImGuiKey_7, ImGuiKey_Keypad7, look<StandardView::top>},
    {view, "9", "Isometric view", ImGuiKey_9, ImGuiKey_Keypad9, look<StandardView::isometric>},
    {view, "5", "Perspective or orthographic", ImGuiKey_5, ImGuiKey_Keypad5, toggle_projection},
    {view, "F", "Fill the view with the surfaces", ImGuiKey_F, ImGuiKey_None, fill_view},
    {view, "Enter", "Reset the view", ImGuiKey_Enter, ImGuiKey_KeypadEnter,
     [](Workspace& workspace) { reset_view(workspace.scene); }},
    {edit, "Ctrl+Z", "Undo", ImGuiMod_Ctrl | ImGuiKey_Z, ImGuiKey_None,
     [](Workspace& workspace) { (ImGui::GetIO().KeyShift ? redo : undo)(workspace); }, repeatedly},
    {edit, "Ctrl+Y", "Redo; also Ctrl+Shift+Z", ImGuiMod_Ctrl | ImGuiKey_Y, ImGuiKey_None, redo, repeatedly},
    {edit, "Space", "Play or pause a series", ImGuiKey_Space, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_playing = !workspace.is_playing; }},
    {edit, "Left", "The frame before", ImGuiKey_LeftArrow, ImGuiKey_None,
     [](Workspace& workspace) { step_series(workspace, -1); }, repeatedly},
    {edit, "Right", "The frame after", ImGuiKey_RightArrow, ImGuiKey_None,
     [](Workspace& workspace) { step_series(workspace, 1); }, repeatedly},
    {file, "Ctrl+O", "Open a file", ImGuiMod_Ctrl | ImGuiKey_O, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_browsing = true; }},
    {file, "Ctrl+S", "Save the scene", ImGuiMod_Ctrl | ImGuiKey_S, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_saving_scene = workspace.has_volume(); }},
    {file, "Ctrl+I", "Export an image", ImGuiMod_Ctrl | ImGuiKey_I, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_exporting_image = workspace.has_volume(); }},
    {file, "Ctrl+C", "Copy as command", ImGuiMod_Ctrl | ImGuiKey_C, ImGuiKey_None,
     [](Workspace& workspace) { copy_as_command(workspace, workspace.scene); }},
    {file, "Ctrl+E", "Export the mesh", ImGuiMod_Ctrl | ImGuiKey_E, ImGuiKey_None,
     [](Workspace& workspace) { workspace.is_exporting_mesh = workspace.has_volume(); }},
    {file, "F12", "Save a screenshot", ImGuiKey_F12, ImGuiKey_None, save_screenshot, anywhere},
    {file, "Esc", "Stop, dismiss, leave a tool", ImGuiKey_Escape, ImGuiKey_None, back_out},
    {file, "H", "This help", ImGuiKey_H, ImGuiKey_F1,
     [](Workspace& workspace) { workspace.is_showing_help = true; }},
    {file, "Ctrl+Q", "Quit", ImGuiMod_Ctrl | ImGuiKey_Q, ImGuiKey_None,
     [](Workspace& workspace) { workspace.should_quit = true; }, anywhere},
});

/// Modifiers that the chord does not name are left for the action to read.
bool is_pressed(ImGuiKeyChord chord, bool repeats) {
  const ImGuiKeyChord modifiers = chord & ImGuiMod_Mask_;
  return chord != ImGuiKey_None && (ImGui::GetIO().KeyMods & modifiers) == modifiers &&
         ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), repeats);
}

}  // namespace

std::span<const Shortcut> shortcuts() { return table; }

void handle_shortcuts(Workspace& workspace) {
  const bool keys_are_taken = (ImGui::IsAnyItemActive() && ImGui::GetIO().WantTextInput) ||
                              ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  for (const Shortcut& shortcut : table) {
    if (keys_are_taken && shortcut.firing != anywhere) continue;
    const bool repeats = shortcut.firing == repeatedly;
    if (is_pressed(shortcut.chord, repeats) || is_pressed(shortcut.other_chord, repeats))
      shortcut.run(workspace);
  }
}

}  // namespace isolens::gui
