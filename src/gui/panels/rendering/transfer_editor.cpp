#include "gui/panels/rendering/transfer_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gui/widgets/slider_scale.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

constexpr float editor_height = 96;
constexpr float strip_height = 8;
constexpr float point_radius = 5;

/// Heights are the cube root of the opacity, since a hundredth is already a dense fog.
struct Plot {
  const Axis& axis;

  float bottom() const { return axis.high.y - px(strip_height + point_radius); }
  float rise() const { return bottom() - axis.low.y - px(point_radius + 1); }
  float y_of(double opacity) const { return bottom() - rise() * static_cast<float>(std::cbrt(opacity)); }
  double opacity_at(float y) const {
    const double height = std::clamp<double>((bottom() - y) / rise(), 0, 1);
    return std::round(height * height * height * 1e5) / 1e5;
  }
  double value_at(float x) const {
    return SliderScale{axis.range.min, axis.range.max, axis.range.knee}.value_at(axis.position_at(x));
  }
  /// Gamma moves the place at which a point takes effect.
  ImVec2 place_of(const VolumeRendering& rendering, const TransferPoint& point) const {
    return {axis.x_of(with_gamma(rendering.transfer, 1 / rendering.gamma, point.value)), y_of(point.opacity)};
  }
};

Colour colour_of(const TransferValue& value) {
  const glm::ivec3 codes = glm::round(value.colour * 255.0);
  return {static_cast<uint8_t>(codes.x), static_cast<uint8_t>(codes.y), static_cast<uint8_t>(codes.z)};
}

void draw_function(const VolumeRendering& rendering, const Plot& plot) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const Axis& axis = plot.axis;
  std::optional<ImVec2> last;
  for (int column = 0; column <= static_cast<int>(axis.travel()); ++column) {
    const float x = axis.start() + static_cast<float>(column);
    const TransferValue value = transfer_at(
        rendering.transfer,
        with_gamma(rendering.transfer, rendering.gamma, axis.range.value_at(axis.position_at(x))));
    const ImU32 colour = to_imgui(colour_of(value));
    const ImVec2 top(x, plot.y_of(value.opacity));
    canvas.AddRectFilled(top, {x + 1, plot.bottom()}, ImGui::GetColorU32(colour, 0.45F));
    canvas.AddRectFilled({x, axis.high.y - px(strip_height)}, {x + 1, axis.high.y}, colour);
    if (last) canvas.AddLine(*last, top, colours::muted, px(1));
    last = top;
  }
}

std::optional<size_t> point_at_pointer(const VolumeRendering& rendering, const Plot& plot) {
  std::optional<size_t> nearest;
  float least = px(point_radius + 4);
  for (size_t index = 0; index < rendering.transfer.size(); ++index) {
    const ImVec2 away = plot.place_of(rendering, rendering.transfer[index]) - ImGui::GetIO().MousePos;
    if (const float distance = std::hypot(away.x, away.y); distance <= least) {
      least = distance;
      nearest = index;
    }
  }
  return nearest;
}

}  // namespace

void TransferEditor::follow_drag(VolumeRendering& rendering, const Axis& axis) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseDelta == ImVec2() || at_press_.size() != rendering.transfer.size()) return;
  travel_ += io.MouseDelta * (io.KeyShift ? 0.1F : 1.0F);
  const Plot plot{axis};
  Transfer& transfer = rendering.transfer = at_press_;
  if (!holds_point_) {
    const double middle = std::midpoint(transfer.front().value, transfer.back().value);
    // The ends are rounded to the digits that a pixel can tell apart.
    const SliderScale scale{axis.range.min, axis.range.max, axis.range.knee};
    const double start = std::clamp(axis.range.position_of(middle), 0.0, 1.0);
    const double shift = scale.value_at(start + travel_.x / axis.travel()) - scale.value_at(start);
    for (TransferPoint& point : transfer) point.value += shift;
    return;
  }
  const ImVec2 place = plot.place_of(rendering, transfer[selected_]) + travel_;
  double value = with_gamma(transfer, rendering.gamma, plot.value_at(place.x));
  if (selected_ > 0) value = std::max(value, transfer[selected_ - 1].value);
  if (selected_ + 1 < transfer.size()) value = std::min(value, transfer[selected_ + 1].value);
  if (travel_.x != 0) transfer[selected_].value = value;
  if (travel_.y != 0) transfer[selected_].opacity = plot.opacity_at(place.y);
}

void TransferEditor::take_input(VolumeRendering& rendering, const Axis& axis, std::optional<size_t> pointed) {
  constexpr double stretch_per_notch = 0.9;
  const ImGuiIO& io = ImGui::GetIO();
  const Plot plot{axis};
  Transfer& transfer = rendering.transfer;
  if (ImGui::IsItemActivated()) {
    if (!pointed && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) &&
        transfer.size() < most_transfer_points) {
      const double value = with_gamma(transfer, rendering.gamma, plot.value_at(io.MousePos.x));
      const TransferPoint added{value, colour_of(transfer_at(transfer, value)),
                                plot.opacity_at(io.MousePos.y)};
      const auto place =
          transfer.insert(std::ranges::upper_bound(transfer, value, {}, &TransferPoint::value), added);
      pointed = place - transfer.begin();
    }
    holds_point_ = pointed.has_value();
    selected_ = pointed.value_or(selected_);
    at_press_ = transfer;
    travel_ = {};
  } else if (is_held()) {
    follow_drag(rendering, axis);
  } else if (pointed && ImGui::IsMouseClicked(ImGuiMouseButton_Right) && transfer.size() > 2) {
    transfer.erase(transfer.begin() + static_cast<ptrdiff_t>(*pointed));
  } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const double pivot = plot.value_at(io.MousePos.x);
    set_span(transfer, pivot + (span_of(transfer) - pivot) * std::pow(stretch_per_notch, io.MouseWheel));
  }
}

void TransferEditor::draw(VolumeRendering& rendering, const LevelRange& usual,
                          const LevelFindings* findings) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(std::max(rest_of_row(), px(60)), px(editor_height));
  ImGui::InvisibleButton("Transfer function", size);
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  report_control("Transfer function");
  const glm::dvec2 span = span_of(rendering.transfer);
  const bool is_in_use = ImGui::IsItemHovered() || is_item_gripped();
  if (!is_in_use || !held_range_)
    held_range_ = {std::min(usual.min, span.x), std::max(usual.max, span.y), usual.knee};
  const Axis axis{*held_range_, corner, corner + size};
  const Plot plot{axis};
  const std::optional<size_t> pointed =
      ImGui::IsItemHovered() ? point_at_pointer(rendering, plot) : std::nullopt;
  take_input(rendering, axis, pointed);
  tooltip(
      "Drag a point to set its value and opacity; with Shift, finely. A double click adds one, and a right "
      "click removes one.\n"
      "Drag elsewhere to shift the whole function, and turn the wheel to stretch it.");

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(axis.low, axis.high, colours::well, ImGui::GetStyle().FrameRounding);
  if (findings != nullptr) {
    plot_profile(findings->profile, {axis.range, axis.low, {axis.high.x, plot.bottom()}}, false);
    draw_scale(axis, findings->survey.is_whole);
  }
  draw_function(rendering, plot);
  for (size_t index = 0; index < rendering.transfer.size(); ++index) {
    const ImVec2 place = plot.place_of(rendering, rendering.transfer[index]);
    const bool is_selected = index == selected(rendering.transfer.size());
    canvas.AddCircleFilled(place, px(point_radius + (is_selected || index == pointed ? 1 : 0)),
                           is_selected ? colours::text : colours::muted);
    canvas.AddCircleFilled(place, px(point_radius - 1), to_imgui(rendering.transfer[index].colour));
    report_value(fmt::format("point {}", index + 1), fmt::format("{:.0f} {:.0f} 0 0", place.x, place.y));
  }
  report_value("transfer", transfer_text(rendering.transfer));
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy(size + px(0, scale_height));
}

}  // namespace isolens::gui
