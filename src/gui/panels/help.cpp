#include <array>
#include <utility>

#include "gui/panel_list.h"
#include "gui/shortcuts.h"
#include "gui/ui/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

constexpr auto gestures = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Drag", "Orbit"},
    {"Shift+drag", "Pan"},
    {"Middle drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Right drag", "Zoom"},
    {"Ctrl+drag", "Roll"},
    {"Double click", "Centre on that point"},
    {"Shift+slider", "Adjust finely"},
    {"Drop a file", "Open it"},
});

void draw_row(std::string_view keys, std::string_view description, float keys_column) {
  const float start = ImGui::GetCursorScreenPos().x;
  ImGui::Dummy({text_width(keys) + px(16), px(22)});
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            colours::control_hovered, px(4));
  text_over_item(start + px(8), keys, colours::text);
  text_over_item(start + keys_column, description, colours::text);
}

void draw(Workspace& workspace) {
  if (!begin_dialog("Help", workspace.is_showing_help, {px(632), 0})) return;
  const bool is_pressed_again =
      ImGui::IsKeyPressed(ImGuiKey_H, false) || ImGui::IsKeyPressed(ImGuiKey_F1, false);
  const bool is_clicked_outside = ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
                                  !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  strong_text("Mouse and keys", text_size::title);
  align_right(px(64));
  if (button("Close", px(64)) || ((is_pressed_again || is_clicked_outside) && !ImGui::IsWindowAppearing())) {
    workspace.is_showing_help = false;
  }
  ImGui::Spacing();

  const float left = ImGui::GetCursorPosX();
  ImGui::BeginGroup();
  for (const auto& [keys, description] : gestures) draw_row(keys, description, px(122));
  // The standard views come first, and go here to even out the columns.
  constexpr size_t views = 4;
  for (const Shortcut& shortcut : shortcuts().first(views))
    draw_row(shortcut.keys, shortcut.description, px(122));
  ImGui::EndGroup();
  ImGui::SameLine(left + px(300));
  ImGui::BeginGroup();
  for (const Shortcut& shortcut : shortcuts().subspan(views))
    draw_row(shortcut.keys, shortcut.description, px(76));
  ImGui::EndGroup();
  ImGui::Spacing();
  text("With Ctrl, each view is from the opposite side.", colours::muted);
  ImGui::EndPopup();
}

}  // namespace

Panel help_panel() { return {Place::overlay, "Help", draw}; }

}  // namespace isolens::gui
