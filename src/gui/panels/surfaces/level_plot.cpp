#include "gui/panels/surfaces/level_plot.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "gui/common/text.h"
#include "gui/panels/surfaces/histogram.h"
#include "gui/widgets/slider_scale.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

constexpr float plot_height = 56;
/// With more surfaces than this, only the selected one has a marker.
constexpr size_t most_markers = 12;
/// With Shift held, a marker moves this share of the pointer's distance.
constexpr float fine_drag_rate = 0.1F;
/// One notch of the wheel shows this share of the range.
constexpr double zoom_per_notch = 0.75;
/// Zooming stops at this share of the usual range, or at this many steps between the volume's values, since a
/// closer view would show nothing more.
constexpr double least_zoomed_share = 1e-4;
constexpr double least_zoomed_steps = 4;
/// A view within this share of the usual range is that range, but for rounding.
constexpr double same_range_tolerance = 1e-6;

void draw_marker(const Axis& axis, const Surface& surface, bool is_selected, bool is_highlighted) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float x = axis.x_of(surface.level);
  const ImU32 colour = ImGui::GetColorU32(to_imgui(surface.colour), surface.visible ? 1.0F : 0.4F);
  if (is_selected && surface.inside != Inside::label) {
    const bool is_above = surface.inside == Inside::above;
    canvas.AddRectFilled({is_above ? x : axis.low.x, axis.low.y}, {is_above ? axis.high.x : x, axis.high.y},
                         ImGui::GetColorU32(colour, 0.1F), ImGui::GetStyle().FrameRounding,
                         is_above ? ImDrawFlags_RoundCornersRight : ImDrawFlags_RoundCornersLeft);
  }
  canvas.AddRectFilled({x - px(1), axis.low.y}, {x + (is_selected ? px(1) : 0), axis.high.y}, colour);
  const ImVec2 knob(x, axis.high.y - px(marker_radius + 2));
  if (is_highlighted) canvas.AddCircleFilled(knob, px(marker_radius + 4), ImGui::GetColorU32(colour, 0.3F));
  canvas.AddCircleFilled(knob, px(is_selected ? marker_radius : marker_radius - 1),
                         is_selected ? colours::text : colours::well);
  canvas.AddCircleFilled(knob, px(marker_radius - 2), colour);
}

/// The selected surface comes last.
std::vector<size_t> marked_surfaces(const Scene& scene, size_t selected) {
  std::vector<size_t> marked;
  for (size_t i = 0; i < scene.surfaces().size(); ++i) {
    if (i != selected && scene.surfaces()[i].source == scene.surfaces()[selected].source) marked.push_back(i);
  }
  if (marked.size() >= most_markers) marked.clear();
  marked.push_back(selected);
  return marked;
}

std::optional<size_t> marker_at_pointer(const Scene& scene, const std::vector<size_t>& marked,
                                        const Axis& axis) {
  std::optional<size_t> nearest;
  float least = px(marker_radius + 1);
  for (const size_t surface : marked) {
    const float distance = std::abs(axis.x_of(scene.surfaces()[surface].level) - ImGui::GetIO().MousePos.x);
    if (distance > least) continue;
    least = distance;
    nearest = surface;
  }
  return nearest;
}

/// Updates where the held marker is on the screen, and returns whether its level is to follow.
bool follow_drag(float& drag_x, bool is_on_marker, float marker_x) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActivated()) {
    drag_x = is_on_marker ? marker_x : io.MousePos.x;
    return !is_on_marker;
  }
  drag_x += io.MouseDelta.x * (io.KeyShift ? fine_drag_rate : 1.0F);
  return io.MouseDelta.x != 0;
}

/// A level that voxels equal would give faces with no area.
double level_at(const Axis& axis, float x, Inside inside, const LevelFindings* findings) {
  const SliderScale scale{axis.range.min, axis.range.max, axis.range.knee, inside == Inside::label};
  const double level = scale.value_at(axis.position_at(x));
  if (inside == Inside::label) return std::round(level);
  return findings != nullptr ? findings->survey.round_level({level, 0}) : level;
}

std::string help_at(const Axis& axis, const LevelProfile* profile, const Volume& volume) {
  std::string help =
      "Drag a marker to set its level; with Shift, finely. The wheel zooms, and a right drag pans.\n"
      "Grey: how many voxels have each value, on a log scale. Blue: the area of the surface at each level, "
      "before any smoothing or cut.";
  if (profile == nullptr) return help;
  const auto level = std::ranges::lower_bound(
      profile->levels, axis.range.value_at(axis.position_at(ImGui::GetIO().MousePos.x)));
  if (level == profile->levels.end()) return help;
  return fmt::format("{} At {} it is about {}{}.", help, format_number(*level, 4),
                     format_number(profile->areas[level - profile->levels.begin()], 3),
                     volume.units.empty() ? "" : " " + printable(unit_symbol(volume)) + "²");
}

}  // namespace

void LevelPlot::follow_wheel(const LevelRange& usual, const LevelFindings& findings) {
  const ImGuiIO& io = ImGui::GetIO();
  const Axis axis{zoom_.value_or(usual), ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const bool is_panning =
      ImGui::IsItemActive() && !io.MouseDown[ImGuiMouseButton_Left] && io.MouseDelta.x != 0;
  const float wheel = ImGui::IsItemHovered() ? io.MouseWheel : 0;
  if (wheel == 0 && !is_panning) return;

  const Statistics& values = findings.survey.range;
  const LevelRange limits{std::min(values.min, usual.min), std::max(values.max, usual.max)};
  const double width = std::pow(zoom_per_notch, wheel);
  double start = axis.position_at(io.MousePos.x) * (1 - width);
  if (is_panning) start -= io.MouseDelta.x / axis.travel();
  start = std::max(std::min(start, axis.range.position_of(limits.max) - width),
                   axis.range.position_of(limits.min));
  const LevelRange range{std::max(axis.range.value_at(start), limits.min),
                         std::min(axis.range.value_at(start + width), limits.max), usual.knee};
  const double shown = usual.position_of(range.max) - usual.position_of(range.min);
  if (wheel > 0 &&
      (shown < least_zoomed_share || range.max - range.min < least_zoomed_steps * findings.survey.step))
    return;
  zoom_ = range;
  if (std::abs(usual.position_of(range.min)) < same_range_tolerance &&
      std::abs(shown - 1) < same_range_tolerance)
    zoom_.reset();
}

std::optional<LevelPlot::Edit> LevelPlot::draw(const Scene& scene, size_t selected,
                                               const LevelFindings* findings) {
  const Volume& volume = *scene.volume(scene.surfaces()[selected].source);
  const Statistics known = volume.known_statistics();
  const LevelRange usual = findings != nullptr ? findings->range : LevelRange{known.min, known.max};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(std::max(rest_of_row(), px(60)), px(plot_height));
  ImGui::InvisibleButton("Level slider", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  report_control("Level slider");
  if (findings != nullptr) follow_wheel(usual, *findings);
  const Axis axis{zoom_.value_or(usual), corner, corner + size};
  report_value("level range", fmt::format("{} {} {}", axis.range.min, axis.range.max, axis.range.knee));

  const std::vector<size_t> marked = marked_surfaces(scene, selected);
  const size_t none = scene.surfaces().size();
  size_t highlighted = ImGui::IsItemHovered() ? marker_at_pointer(scene, marked, axis).value_or(none) : none;
  std::optional<Edit> edit;
  if (is_held()) {
    edit = {.surface = ImGui::IsItemActivated() && highlighted != none ? highlighted : selected};
    const Surface& held = scene.surfaces()[edit->surface];
    if (follow_drag(drag_x_, highlighted != none, axis.x_of(held.level)))
      edit->level = level_at(axis, drag_x_, held.inside, findings);
    highlighted = edit->surface;
  }

  const LevelProfile* profile = nullptr;
  if (findings != nullptr) profile = findings->zoom && zoom_ ? &findings->zoomed_profile : &findings->profile;
  if (ImGui::IsItemHovered()) tooltip(help_at(axis, profile, volume));
  ImGui::GetWindowDrawList()->AddRectFilled(axis.low, axis.high, colours::well,
                                            ImGui::GetStyle().FrameRounding);
  if (profile != nullptr) {
    const bool is_label = scene.surfaces()[selected].inside == Inside::label;
    plot_profile(*profile, axis, !is_label);
    draw_scale(axis, is_label || findings->survey.is_whole);
  }
  for (const size_t index : marked) {
    Surface surface = scene.surfaces()[index];
    if (edit && edit->surface == index) surface.level = edit->level.value_or(surface.level);
    draw_marker(axis, surface, index == selected, index == highlighted);
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy(size + px(0, scale_height));
  return edit;
}

}  // namespace isolens::gui
