#include "gui/panels/surfaces/surface_list.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "gui/common/text.h"
#include "gui/session/session.h"
#include "gui/session/surface_edits.h"
#include "gui/session/view_edits.h"
#include "gui/widgets/list_rows.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "io/decode/text.h"

namespace isolens::gui {
namespace {

constexpr float eye_width = 26;
constexpr float icon_width = 22;
/// A longer list scrolls, and shows half a row more to say so.
constexpr size_t most_rows = 4;

std::string level_in_words(const Surface& surface) {
  return fmt::format("{} {}", enum_entry(surface.inside).label, format_number(surface.level, 7));
}

/// Returns the title: the surface's name, or else its level.
std::string draw_title(const Scene& scene, const Surface& surface, bool is_empty) {
  const float left = ImGui::GetItemRectMin().x;
  ImGui::GetWindowDrawList()->AddCircleFilled(
      {left + px(7), item_centre().y}, px(5),
      ImGui::GetColorU32(to_imgui(surface.colour), surface.visible ? 1.0F : 0.35F));

  float right = ImGui::GetItemRectMax().x;
  const auto note = [&](std::string_view words, ImU32 colour) {
    ImGui::PushFont(nullptr, text_size::caption);
    right -= text_width(words);
    text_over_item(right, words, colour);
    right -= px(8);
    ImGui::PopFont();
  };
  if (is_empty) note("empty", colours::warning);
  if (const std::string views = views_in_words(scene, surface); !views.empty()) note(views, colours::accent);

  std::string title = surface.name.empty() ? level_in_words(surface) : printable(surface.name);
  const float start = left + px(19);
  const std::string fitted = elided(title, right - start);
  text_over_item(start, fitted, surface.visible ? colours::text : colours::faint);

  const float room = right - start - text_width(fitted) - px(11);
  if (scene.sources.size() > 1 && room > px(32)) {
    note(elided(printable(scene.volume(surface.source)->name), room), colours::muted);
  } else if (!surface.name.empty() && room > text_width(level_in_words(surface))) {
    note(level_in_words(surface), colours::muted);
  }
  return title;
}

void show_all(Scene& scene, bool visible) {
  for (Surface& surface : scene.surfaces()) surface.visible = visible;
}

void draw_heading(Scene& scene, size_t empty_count) {
  ImGui::PushFont(nullptr, text_size::caption);
  text(fmt::format("{} of {} shown{}", std::ranges::count(scene.surfaces(), true, &Surface::visible),
                   scene.surfaces().size(), empty_count == 0 ? "" : fmt::format(", {} empty", empty_count)),
       colours::muted);
  align_right(text_width("Show allHide all") + ImGui::GetStyle().ItemSpacing.x + px(2));
  if (text_link("Show all", "Show all", "Show every surface.")) show_all(scene, true);
  ImGui::SameLine();
  if (text_link("Hide all", "Hide all", "Hide every surface, to pick a few.")) show_all(scene, false);
  ImGui::PopFont();
}

}  // namespace

void SurfaceList::draw_name_field(Surface& surface, float width) {
  renaming_->last_frame = ImGui::GetFrameCount();
  if (!std::exchange(renaming_->has_begun, true)) ImGui::SetKeyboardFocusHere();
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, (px(row_height) - ImGui::GetFontSize()) / 2);
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint("##name", level_in_words(surface).c_str(), &renaming_->typed,
                           ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  report_control("Surface name field");
  if (!ImGui::IsItemDeactivated()) return;
  // Escape has put the earlier name back by now.
  surface.name = trimmed(renaming_->typed);
  renaming_.reset();
}

/// Returns whether the surface is to be removed.
bool SurfaceList::draw_row(Session& session, size_t index, bool is_selected, bool is_empty) {
  Scene& scene = session.scene;
  Surface& surface = scene.surfaces()[index];
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(rest_of_row(), px(row_height));
  const bool is_hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, corner + size);
  if (is_selected || is_hovered) {
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size,
                                              is_selected ? colours::control_hovered : colours::card,
                                              ImGui::GetStyle().FrameRounding);
  }
  if (row_part(fmt::format("Show {}", index + 1), px(eye_width),
               "Show or hide it. With Ctrl, show it alone.")) {
    if (ImGui::GetIO().KeyCtrl) show_all(scene, false);
    surface.visible = !surface.visible;
  }
  draw_eye(surface.visible);
  ImGui::SameLine();
  if (renaming_ && renaming_->surface == surface.id) {
    draw_name_field(surface, size.x - px(eye_width));
    return false;
  }

  const bool is_clicked =
      row_part(fmt::format("Surface {}", index + 1), size.x - px(eye_width) - 2 * px(icon_width),
               "Select it, to edit it below. A double click renames it.");
  bool is_renamed = is_clicked && ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] == 2;
  report_value(fmt::format("title {}", index + 1), draw_title(scene, surface, is_empty));
  if (is_empty) report_value(fmt::format("surface {}", index + 1), "empty");
  ImGui::SameLine();
  is_renamed |= row_part(fmt::format("Rename {}", index + 1), px(icon_width), "Rename this surface.");
  if (is_selected || is_hovered) draw_pencil();
  if (is_clicked || is_renamed) session.selected_surface = surface.id;
  if (is_renamed)
    renaming_ = {.surface = surface.id, .typed = surface.name, .last_frame = ImGui::GetFrameCount()};
  ImGui::SameLine();
  const bool is_removed =
      row_part(fmt::format("Remove {}", index + 1), px(icon_width), "Remove this surface.");
  if (is_selected || is_hovered) draw_cross();
  return is_removed;
}

void SurfaceList::draw(Session& session, std::span<const ItemId> empty) {
  // A field that was scrolled or folded away has lost the keyboard.
  if (renaming_ && renaming_->last_frame + 1 < ImGui::GetFrameCount()) renaming_.reset();
  const std::optional<size_t> selected = session.selected();
  if (!selected) return;
  const std::vector<Surface>& surfaces = session.scene.surfaces();
  const size_t count = surfaces.size();
  if (count > most_rows) draw_heading(session.scene, empty.size());
  const float pitch = px(row_height);
  const float height = pitch * (count > most_rows ? most_rows + 0.5F : static_cast<float>(count));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::well);
  ImGui::BeginChild("surfaces", {0, height});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  std::optional<size_t> removed;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), pitch);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const auto index = static_cast<size_t>(row);
      if (draw_row(session, index, index == *selected, std::ranges::binary_search(empty, surfaces[index].id)))
        removed = index;
    }
  }
  if (std::exchange(last_selected_, surfaces[*selected].id) != surfaces[*selected].id) {
    const float top = pitch * static_cast<float>(*selected);
    ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + pitch - height, top));
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::PopStyleColor();

  if (!removed) return;
  remove_surface(session.scene, surfaces[*removed].id);
  if (removed == selected && !surfaces.empty())
    session.selected_surface = last_selected_ = surfaces[std::min(*removed, surfaces.size() - 1)].id;
}

}  // namespace isolens::gui
