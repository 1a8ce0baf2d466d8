#include "gui/tools/handles.h"

#include <imgui_internal.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "gui/session/cuts.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {

HandleView::HandleView(const Scene& scene, const Placement& placement)
    : framing_(scene), placement_(placement), area_(area_in_window(placement, view_rect(scene))) {
  for (const PixelRect& part : uncovered_parts(scene, view_rect(scene)))
    uncovered_.push_back(area_in_window(placement, part));
}

bool HandleView::is_uncovered(ImVec2 place) const {
  return std::ranges::any_of(uncovered_, [&](const Area& part) {
    return ImRect(part.corner, part.corner + part.size).Contains(place);
  });
}

void HandleView::draw_uncovered(const std::function<void()>& draw) const {
  for (const Area& part : uncovered_) {
    ImGui::GetWindowDrawList()->PushClipRect(part.corner, part.corner + part.size, true);
    draw();
    ImGui::GetWindowDrawList()->PopClipRect();
  }
}

std::optional<ImVec2> HandleView::place_of(const glm::dvec3& world) const {
  const auto point = framing_.image_point(world);
  return point ? std::optional(in_window(placement_, *point)) : std::nullopt;
}

bool HandleView::shows(const glm::dvec3& world) const {
  const auto place = place_of(world);
  return place && is_uncovered(*place);
}

void HandleView::draw_edge(glm::dvec3 from, glm::dvec3 to, ImU32 colour) const {
  if (!place_of(from)) std::swap(from, to);
  if (!place_of(from)) return;
  // Each try goes a quarter of the way, so this many leave under a millionth of a percent.
  constexpr int most_tries = 64;
  // An edge that passes the eye is drawn as far as it can be seen.
  for (int tries = 0; tries < most_tries && !place_of(to); ++tries) to += (from - to) / 4.0;
  if (const auto end = place_of(to)) draw_line(*place_of(from), *end, colour);
}

void HandleView::draw_line(ImVec2 from, ImVec2 to, ImU32 colour) const {
  draw_uncovered([&] {
    ImGui::GetWindowDrawList()->AddLine(from, to, rim_colour, px(3));
    ImGui::GetWindowDrawList()->AddLine(from, to, colour, px(3) / 2);
  });
}

void draw_handles(const Workspace& workspace, const std::function<void(const HandleView&)>& draw) {
  const Placement placement = picture_placement(workspace);
  if (placement.whole.empty() || !has_camera_view(workspace.picture.shown()->scene.view())) return;
  const HandleView shown(workspace.picture.shown()->scene, placement);
  ImGui::PushClipRect(shown.area().corner, shown.area().corner + shown.area().size, true);
  draw(shown);
  ImGui::PopClipRect();
}

Grip HandleView::knob(const std::string& name, ImVec2 centre, float radius, std::string_view help) const {
  // A drag may take a knob beneath another view.
  if (!is_uncovered(centre) && !ImGui::IsAnyItemActive()) return Grip::none;
  const ImVec2 half = px(radius + 2, radius + 2);
  ImGui::SetCursorScreenPos(centre - half);
  ImGui::InvisibleButton(name.c_str(), half * 2);
  report_control(name);
  if (ImGui::IsItemActivated()) return Grip::taken;
  if (is_item_gripped() && ImGui::IsMousePosValid())
    return ImGui::GetIO().MouseDelta == ImVec2() ? Grip::hovered : Grip::dragged;
  if (ImGui::GetHoveredID() != ImGui::GetItemID()) return Grip::none;
  tooltip(help);
  return Grip::hovered;
}

void HandleView::draw_knob(ImVec2 centre, ImU32 colour, Grip grip) const {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  draw_uncovered([&] {
    if (grip != Grip::none)
      canvas.AddCircleFilled(centre, px(knob_radius + 5), ImGui::GetColorU32(colour, 0.4F));
    canvas.AddCircleFilled(centre, px(knob_radius + 1), colours::backdrop);
    canvas.AddCircleFilled(centre, px(knob_radius), colour);
  });
}

double Slide::travel(const HandleView& shown) const {
  // Within about 14 degrees of the line of sight, the nearest point to the ray jumps about.
  constexpr double end_on = 0.97;
  const double length = glm::length(direction_);
  const double facing = glm::dot(direction_, ray_.direction) / length;
  if (std::abs(facing) > end_on)
    return (height_ - ImGui::GetIO().MousePos.y) * shown.units_per_point() / std::copysign(length, facing);
  const double travel =
      nearest_along(point_, direction_, shown.pointer_ray()) - nearest_along(point_, direction_, ray_);
  return std::isfinite(travel) ? travel : 0;
}

}  // namespace isolens::gui
