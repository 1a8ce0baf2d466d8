#include "gui/panels/surfaces/surface_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "gui/common/text.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

constexpr float row_height = 22;
/// A longer list scrolls, and shows half a row more to say so.
constexpr size_t most_rows = 4;

ImVec2 item_centre() { return (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2; }

bool row_part(const std::string& name, float width, std::string_view help) {
  const bool is_clicked = ImGui::InvisibleButton(name.c_str(), {std::max(width, 1.0F), px(row_height)});
  report_control(name);
  tooltip(help);
  return is_clicked;
}

void draw_eye(bool is_open) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 centre = item_centre();
  const ImU32 colour = ImGui::IsItemHovered() ? colours::text : is_open ? colours::muted : colours::faint;
  const float thickness = px(5) / 4;
  canvas.AddBezierQuadratic(centre - px(7, 0), centre + px(0, 8), centre + px(7, 0), colour, thickness);
  if (!is_open) return;
  canvas.AddBezierQuadratic(centre - px(7, 0), centre - px(0, 8), centre + px(7, 0), colour, thickness);
  canvas.AddCircleFilled(centre, px(2), colour);
}

void draw_cross() {
  const ImU32 colour = ImGui::IsItemHovered() ? colours::error : colours::faint;
  for (const ImVec2 arm : {px(4, 4), px(4, -4)})
    ImGui::GetWindowDrawList()->AddLine(item_centre() - arm, item_centre() + arm, colour, px(5) / 4);
}

void draw_title(const Scene& scene, const Surface& surface, bool is_empty) {
  constexpr std::array words{"Above ", "Below ", "Label "};
  const std::string title = words[static_cast<size_t>(surface.inside)] + format_number(surface.level, 7);
  const float left = ImGui::GetItemRectMin().x;
  ImGui::GetWindowDrawList()->AddCircleFilled(
      {left + px(7), item_centre().y}, px(5),
      ImGui::GetColorU32(to_imgui(surface.colour), surface.visible ? 1.0F : 0.35F));
  text_over_item(left + px(19), title, surface.visible ? colours::text : colours::faint);
  const float title_end = left + text_width(title) + px(30);
  ImGui::PushFont(nullptr, text_size::caption);
  float right = ImGui::GetItemRectMax().x;
  if (is_empty) {
    right -= text_width("empty");
    text_over_item(right, "empty", colours::warning);
    right -= px(8);
  }
  if (scene.volumes.size() > 1) {
    const std::string name = elided(printable(scene.volumes[surface.volume]->name), right - title_end);
    text_over_item(right - text_width(name), name, colours::muted);
  }
  ImGui::PopFont();
}

void show_all(Scene& scene, bool visible) {
  for (Surface& surface : scene.surfaces) surface.visible = visible;
}

/// Returns whether the surface is to be removed.
bool draw_row(Scene& scene, size_t index, size_t& selected, bool is_empty) {
  Surface& surface = scene.surfaces[index];
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, px(row_height));
  const bool is_hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, corner + size);
  if (index == selected || is_hovered) {
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size,
                                              index == selected ? colours::control_hovered : colours::card,
                                              ImGui::GetStyle().FrameRounding);
  }
  if (row_part(fmt::format("Show {}", index + 1), px(26), "Show or hide it. With Ctrl, show it alone.")) {
    if (ImGui::GetIO().KeyCtrl) show_all(scene, false);
    surface.visible = !surface.visible;
  }
  draw_eye(surface.visible);
  ImGui::SameLine();
  if (row_part(fmt::format("Surface {}", index + 1), size.x - px(26) - px(22),
               "Select it, to edit it below."))
    selected = index;
  draw_title(scene, surface, is_empty);
  if (is_empty) report_value(fmt::format("surface {}", index + 1), "empty");
  ImGui::SameLine();
  const bool is_removed = row_part(fmt::format("Remove {}", index + 1), px(22), "Remove this surface.");
  if (index == selected || is_hovered) draw_cross();
  return is_removed;
}

void draw_heading(Scene& scene, size_t empty_count) {
  ImGui::PushFont(nullptr, text_size::caption);
  text(fmt::format("{} of {} shown{}", std::ranges::count(scene.surfaces, true, &Surface::visible),
                   scene.surfaces.size(), empty_count == 0 ? "" : fmt::format(", {} empty", empty_count)),
       colours::muted);
  align_right(text_width("Show allHide all") + ImGui::GetStyle().ItemSpacing.x + px(2));
  if (text_link("Show all", "Show all", "Show every surface.")) show_all(scene, true);
  ImGui::SameLine();
  if (text_link("Hide all", "Hide all", "Hide every surface, to pick a few.")) show_all(scene, false);
  ImGui::PopFont();
}

}  // namespace

void SurfaceList::draw(Scene& scene, size_t& selected, std::span<const size_t> empty) {
  const size_t count = scene.surfaces.size();
  if (count < 2) return;
  if (count > most_rows) draw_heading(scene, empty.size());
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
      if (draw_row(scene, index, selected, std::ranges::binary_search(empty, index))) removed = index;
    }
  }
  if (std::exchange(last_selected_, selected) != selected) {
    const float top = pitch * static_cast<float>(selected);
    ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + pitch - height, top));
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::PopStyleColor();

  if (!removed) return;
  scene.surfaces.erase(scene.surfaces.begin() + static_cast<ptrdiff_t>(*removed));
  if (selected > *removed || selected == scene.surfaces.size()) last_selected_ = --selected;
}

}  // namespace isolens::gui
