#include "gui/widgets/range_row.h"

#include <cmath>

#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

constexpr float range_knob_radius = 7;
constexpr float label_width = 36;
constexpr float field_width = 50;

/// A press takes the nearer knob.
std::optional<MovedEnd> range_slider(const ValueControl& control, std::array<double, 2> ends, float width) {
  const std::string id = control.name + " slider";
  ImGui::InvisibleButton(id.c_str(), {width, ImGui::GetFrameHeight()});
  report_control(id);
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float start = low.x + px(range_knob_radius);
  const float travel = width - 2 * px(range_knob_radius);
  const auto x_of = [&](int side) {
    return start + travel * static_cast<float>(control.scale.position_of(ends[side]));
  };

  const ImGuiIO& io = ImGui::GetIO();
  int& side = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetItemID());
  if (ImGui::IsItemActivated()) side = io.MousePos.x > (x_of(0) + x_of(1)) / 2 ? 1 : 0;
  const bool has_jumped =
      ImGui::IsItemActivated() && std::abs(io.MousePos.x - x_of(side)) > px(range_knob_radius);
  const bool is_dragged = is_item_gripped() && io.MouseDelta.x != 0;
  std::optional<MovedEnd> moved;
  if (has_jumped || is_dragged) moved = {side, control.scale.value_at((io.MousePos.x - start) / travel)};

  const float middle = std::round((low.y + high.y) / 2);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({low.x, middle - px(2)}, {high.x, middle + px(2)}, colours::control_hovered, px(2));
  canvas.AddRectFilled({x_of(0), middle - px(2)}, {x_of(1), middle + px(2)}, control.colour);
  for (const int end : {0, 1})
    canvas.AddCircleFilled({x_of(end), middle}, px(range_knob_radius), colours::text);
  tooltip(control.help);
  return moved;
}

}  // namespace

std::optional<MovedEnd> range_row(std::string_view label, const ValueControl& control,
                                  std::array<double, 2> ends, Notices& notices) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(label, colours::muted);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + px(label_width));

  std::optional<MovedEnd> moved;
  const auto field = [&](int side) {
    ValueControl end = control;
    end.name += side == 0 ? " from" : " to";
    if (const auto typed = number_field(end, ends[side], px(field_width), notices)) moved = {side, *typed};
  };
  field(0);
  ImGui::SameLine();
  if (const auto dragged =
          range_slider(control, ends, rest_of_row() - px(field_width) - ImGui::GetStyle().ItemSpacing.x))
    moved = dragged;
  ImGui::SameLine();
  field(1);
  return moved;
}

}  // namespace isolens::gui
