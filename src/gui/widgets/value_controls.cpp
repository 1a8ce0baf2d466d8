#include "gui/widgets/value_controls.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "gui/common/text.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

/// With Shift, a knob moves this share of the way that the pointer does.
constexpr float fine_pace = 0.1F;

constexpr float knob_radius = 7;

void draw_slider(float knob_x, ImU32 colour) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float middle = std::round((low.y + high.y) / 2);
  const float half = px(2);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({low.x, middle - half}, {high.x, middle + half},
                       ImGui::GetColorU32(colours::control_hovered), half);
  canvas.AddRectFilled({low.x, middle - half}, {knob_x, middle + half}, ImGui::GetColorU32(colour), half);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    canvas.AddCircleFilled({knob_x, middle}, px(knob_radius + 4), ImGui::GetColorU32(colour, 0.3F));
  }
  canvas.AddCircleFilled({knob_x, middle}, px(knob_radius), ImGui::GetColorU32(colours::text));
}

bool is_acceptable(const ValueControl& control, double value) {
  const SliderScale& scale = control.scale;
  return (!scale.whole_numbers || value == std::floor(value)) &&
         (control.is_unbounded || (value >= scale.min && value <= scale.max));
}

std::string what_it_takes(const ValueControl& control) {
  const SliderScale& scale = control.scale;
  const std::string kind = scale.whole_numbers ? "a whole number" : "a number";
  if (control.is_unbounded) return scale.whole_numbers ? kind : kind + ", such as 80.5 or 2e-3";
  return fmt::format("{} from {} to {}", kind, format_number(scale.min, 10), format_number(scale.max, 10));
}

}  // namespace

std::optional<double> slider(const ValueControl& control, double value, float width) {
  const std::string id = control.name + " slider";
  ImGui::InvisibleButton(id.c_str(), {std::max(width, px(4 * knob_radius)), ImGui::GetFrameHeight()});
  report_control(id);
  const float start = ImGui::GetItemRectMin().x + px(knob_radius);
  const float travel = ImGui::GetItemRectSize().x - 2 * px(knob_radius);
  const auto x_of = [&](double at) {
    return start + travel * static_cast<float>(control.scale.position_of(at));
  };

  // The grip is kept apart from the value, whose rounding would swallow small moves.
  float& grip = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetItemID());
  const ImGuiIO& io = ImGui::GetIO();
  bool has_moved = false;
  if (ImGui::IsItemActivated()) {
    has_moved = std::abs(io.MousePos.x - x_of(value)) > px(knob_radius);
    grip = has_moved ? io.MousePos.x : x_of(value);
  } else if (is_item_gripped() && io.MouseDelta.x != 0) {
    grip += io.MouseDelta.x * (io.KeyShift ? fine_pace : 1.0F);
    has_moved = true;
  }
  const double shown = has_moved ? control.scale.value_at((grip - start) / travel) : value;
  draw_slider(x_of(shown), control.colour);
  tooltip(control.help);
  return shown == value ? std::nullopt : std::optional(shown);
}

std::optional<double> number_field(const ValueControl& control, double value, float width, Notices& notices) {
  // Digits give way, since a number whose end is cut off would read as another.
  int digits = control.scale.whole_numbers ? 10 : 7;
  while (!control.scale.whole_numbers && digits > 2 &&
         text_width(format_number(value, digits)) > width - ImGui::GetStyle().FramePadding.x)
    --digits;
  const std::string shown = format_number(value, digits);
  std::string typed = shown;
  ImGui::SetNextItemWidth(width);
  ImGui::InputText(("##" + control.name).c_str(), &typed, ImGuiInputTextFlags_AutoSelectAll);
  report_control(control.name + " field");
  report_value(control.name, fmt::format("{}", value));
  const bool is_entered = ImGui::IsItemDeactivatedAfterEdit() && typed != shown;
  tooltip(control.help);
  if (!is_entered) return std::nullopt;

  if (const auto number = parse_typed_number(typed); number && is_acceptable(control, *number)) {
    notices.dismiss("typed value");
    return number;
  }
  notices.post(Notice::Kind::hint, "typed value", fmt::format("{} cannot be “{}”", control.name, typed),
               fmt::format("It takes {}.", what_it_takes(control)));
  return std::nullopt;
}

std::optional<double> slider_row(const ValueControl& control, double value, Notices& notices) {
  const float field_width = px(64);
  start_row(control.name, control.help);
  const auto dragged = slider(control, value, rest_of_row() - field_width - ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  const auto typed = number_field(control, dragged.value_or(value), field_width, notices);
  return dragged ? dragged : typed;
}

}  // namespace isolens::gui
