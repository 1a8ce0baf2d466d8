#include "gui/window/shortcuts.h"

#include <array>

#include "gui/actions/camera.h"
#include "gui/actions/frames.h"
#include "gui/actions/keyframes.h"
#include "gui/actions/sharing.h"
#include "gui/actions/undo.h"
#include "gui/session/files.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

template <StandardView Direction>
void look(Workspace& workspace) {
  look_from(workspace.session.scene.camera(), Direction, ImGui::GetIO().KeyCtrl);
}

void toggle_projection(Workspace& workspace) {
  workspace.session.scene.camera().orthographic = !workspace.session.scene.camera().orthographic;
}

void back_out(Workspace& workspace) {
  workspace.files.loader.cancel();
  workspace.chrome.tool.put_down();
  workspace.chrome.marked_place.reset();
  workspace.chrome.notices.dismiss_all();
}

using enum Shortcut::Group;
using enum Shortcut::Firing;

constexpr auto table = std::to_array<Shortcut>({
    {view, "1", "Front view", ImGuiKey_1, ImGuiKey_Keypad1, look<StandardView::front>},
    {view, "3", "Side view", ImGuiKey_3, ImGuiKey_Keypad3, look<StandardView::side>},
    {view, "7", "Top view", ImGuiKey_7, ImGuiKey_Keypad7, look<StandardView::top>},
    {view, "9", "Isometric view", ImGuiKey_9, ImGuiKey_Keypad9, look<StandardView::isometric>},
    {view, "5", "Perspective or orthographic", ImGuiKey_5, ImGuiKey_Keypad5, toggle_projection},
    {view, "F", "Fill the view with what is shown", ImGuiKey_F, ImGuiKey_None, fill_view},
    {view, "Enter", "Reset the view", ImGuiKey_Enter, ImGuiKey_KeypadEnter, reset_view},
    {edit, "Ctrl+Z", "Undo", ImGuiMod_Ctrl | ImGuiKey_Z, ImGuiKey_None,
     [](Workspace& workspace) { (ImGui::GetIO().KeyShift ? redo : undo)(workspace); }, repeatedly},
    {edit, "Ctrl+Y", "Redo; also Ctrl+Shift+Z", ImGuiMod_Ctrl | ImGuiKey_Y, ImGuiKey_None, redo, repeatedly},
    {edit, "Space", "Play or pause a series", ImGuiKey_Space, ImGuiKey_None,
     [](Workspace& workspace) { workspace.session.is_playing = !workspace.session.is_playing; }},
    {edit, "Left", "The frame before", ImGuiKey_LeftArrow, ImGuiKey_None,
     [](Workspace& workspace) { go_by_frames(workspace, -1); }, repeatedly},
    {edit, "Right", "The frame after", ImGuiKey_RightArrow, ImGuiKey_None,
     [](Workspace& workspace) { go_by_frames(workspace, 1); }, repeatedly},
    {edit, "K", "Add a keyframe", ImGuiKey_K, ImGuiKey_None, append_keyframe},
    {file, "Ctrl+O", "Open a file", ImGuiMod_Ctrl | ImGuiKey_O, ImGuiKey_None,
     [](Workspace& workspace) { run_command(workspace, "Open…"); }},
    {file, "Ctrl+S", "Save the scene", ImGuiMod_Ctrl | ImGuiKey_S, ImGuiKey_None,
     [](Workspace& workspace) { run_command(workspace, "Save the scene…"); }},
    {file, "Ctrl+I", "Export an image", ImGuiMod_Ctrl | ImGuiKey_I, ImGuiKey_None,
     [](Workspace& workspace) { run_command(workspace, "Export an image or an animation…"); }},
    {file, "Ctrl+C", "Copy as command", ImGuiMod_Ctrl | ImGuiKey_C, ImGuiKey_None,
     [](Workspace& workspace) { copy_as_command(workspace, workspace.session.scene); }},
    {file, "Ctrl+E", "Export the mesh", ImGuiMod_Ctrl | ImGuiKey_E, ImGuiKey_None,
     [](Workspace& workspace) { run_command(workspace, "Export the mesh…"); }},
    {file, "F12", "Save a screenshot", ImGuiKey_F12, ImGuiKey_None, save_screenshot, anywhere},
    {file, "Esc", "Stop, dismiss, leave a tool", ImGuiKey_Escape, ImGuiKey_None, back_out},
    {file, "H", "This help", ImGuiKey_H, ImGuiKey_F1,
     [](Workspace& workspace) { run_command(workspace, "Help"); }},
    {file, "Ctrl+Q", "Quit", ImGuiMod_Ctrl | ImGuiKey_Q, ImGuiKey_None,
     [](Workspace& workspace) { workspace.chrome.should_quit = true; }, anywhere},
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
