#include "gui/widgets/list_rows.h"

#include <algorithm>

#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {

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

void draw_pencil() {
  const ImU32 colour = ImGui::IsItemHovered() ? colours::text : colours::faint;
  const float unit = ImGui::GetStyle().FontScaleDpi;
  const auto at = [&](float x, float y) { return item_centre() + ImVec2(x, y) * unit; };
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddQuadFilled(at(-3.4F, 1.2F), at(3, -5.2F), at(5.2F, -3), at(-1.2F, 3.4F), colour);
  canvas.AddTriangleFilled(at(-5.2F, 5.2F), at(-4.2F, 2), at(-2, 4.2F), colour);
}

}  // namespace isolens::gui
