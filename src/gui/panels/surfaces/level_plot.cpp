#include "gui/panels/surfaces/level_plot.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "gui/common/text.h"
#include "gui/panels/surfaces/level_ticks.h"
#include "gui/widgets/slider_scale.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

constexpr float plot_height = 56;
constexpr float scale_height = 16;
constexpr float knob_radius = 6;
constexpr float tick_text_size = 13;
/// With more surfaces than this, only the selected one has a marker.
constexpr size_t most_markers = 12;
constexpr ImU32 bar_colour = IM_COL32(0x48, 0x51, 0x65, 0xff);
/// The plot is this many times as high as its highest point, which leaves a gap at the top.
constexpr double headroom = 1.12;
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
/// A bin is given at least this share of the mean width, so that an empty one does not divide by zero.
constexpr double least_bin_width = 1e-9;

/// Maps a range of levels onto a rectangle of the screen.
struct Axis {
  LevelRange range;
  ImVec2 low, high;

  float start() const { return low.x + px(knob_radius); }
  float travel() const { return high.x - low.x - 2 * px(knob_radius); }
  double position_at(float x) const { return (x - start()) / travel(); }
  float x_of(double level) const {
    return std::round(start() +
                      travel() * static_cast<float>(std::clamp(range.position_of(level), 0.0, 1.0)));
  }
};

/// Points of a graph. `xs` are positions along the axis, which are in view from 0 to 1.
struct Series {
  std::vector<double> xs, ys;

  void add(double x, double y) {
    xs.push_back(x);
    ys.push_back(y);
  }
  /// Scales the heights so that the greatest in view is 1.
  void normalise() {
    double highest = 0;
    for (size_t i = 0; i < xs.size(); ++i) {
      if (xs[i] >= 0 && xs[i] <= 1) highest = std::max(highest, ys[i]);
    }
    for (double& y : ys) y = highest > 0 ? y / highest : 0;
  }
};

/// Each bar is two points, its top left and top right corners.
Series histogram_of(const LevelProfile& profile, const LevelRange& range) {
  Series series;
  const auto bins = static_cast<double>(profile.levels.size());
  for (size_t i = 1; i < profile.levels.size(); ++i) {
    const double left = range.position_of(profile.levels[i - 1]);
    const double right = range.position_of(profile.levels[i]);
    // On a logarithmic axis, bins of whole numbers are of unlike widths.
    const double height = std::log1p(profile.counts[i] / std::max((right - left) * bins, least_bin_width));
    series.add(left, height);
    series.add(right, height);
  }
  series.normalise();
  return series;
}

/// Plots the square root of the area, which keeps the peak where the level runs through noise from flattening
/// the rest.
Series area_curve_of(const LevelProfile& profile, const LevelRange& range) {
  Series series;
  for (size_t i = 0; i < profile.levels.size(); ++i)
    series.add(range.position_of(profile.levels[i]), std::sqrt(profile.areas[i]));
  series.normalise();
  return series;
}

/// Returns the place on the screen of a point of the series, which may lie outside the plot.
ImVec2 point_of(const Series& series, size_t index, const Axis& axis) {
  return {axis.start() + static_cast<float>(axis.travel() * series.xs[index]),
          axis.high.y - static_cast<float>((axis.high.y - axis.low.y) * series.ys[index] / headroom)};
}

/// Returns whether the part of the series from `index` to the next point is in view.
bool is_in_view(const Series& series, size_t index) {
  return series.xs[index + 1] >= 0 && series.xs[index] <= 1;
}

void plot_profile(const LevelProfile& profile, const Axis& axis, bool with_areas) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect({axis.start(), axis.low.y}, {axis.start() + axis.travel(), axis.high.y}, true);
  const Series bars = histogram_of(profile, axis.range);
  for (size_t i = 0; i + 1 < bars.xs.size(); i += 2) {
    if (is_in_view(bars, i))
      canvas.AddRectFilled(point_of(bars, i, axis), {point_of(bars, i + 1, axis).x, axis.high.y}, bar_colour);
  }
  const Series curve = with_areas ? area_curve_of(profile, axis.range) : Series();
  // Each segment is drawn by itself, since the mitred joins of one long line would make spikes on a noisy
  // curve.
  for (size_t i = 0; i + 1 < curve.xs.size(); ++i) {
    if (!is_in_view(curve, i)) continue;
    canvas.PathLineTo(point_of(curve, i, axis));
    canvas.PathLineTo(point_of(curve, i + 1, axis));
    canvas.PathStroke(colours::accent, ImDrawFlags_None, px(3) / 2);
  }
  canvas.PopClipRect();
}

void draw_scale(const Axis& axis, bool whole_numbers) {
  ImGui::PushFont(nullptr, tick_text_size);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  std::vector<ImVec2> spans;
  for (const double value : level_ticks(axis.range, whole_numbers)) {
    const std::string label = format_number(value, 7);
    const float x = axis.x_of(value);
    const float width = text_width(label);
    const float left = std::round(std::max(std::min(x - width / 2, axis.high.x - width), axis.low.x));
    const auto touches = [&](ImVec2 span) { return left < span.y + px(8) && left + width > span.x - px(8); };
    if (std::ranges::any_of(spans, touches)) continue;
    spans.emplace_back(left, left + width);
    canvas.AddRectFilled({x, axis.high.y}, {x + px(1), axis.high.y + px(3)}, colours::faint);
    canvas.AddText({left, axis.high.y + px(4)}, colours::faint, label.c_str());
  }
  ImGui::PopFont();
}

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
  const ImVec2 knob(x, axis.high.y - px(knob_radius + 2));
  if (is_highlighted) canvas.AddCircleFilled(knob, px(knob_radius + 4), ImGui::GetColorU32(colour, 0.3F));
  canvas.AddCircleFilled(knob, px(is_selected ? knob_radius : knob_radius - 1),
                         is_selected ? colours::text : colours::well);
  canvas.AddCircleFilled(knob, px(knob_radius - 2), colour);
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
  float least = px(knob_radius + 1);
  for (const size_t surface : marked) {
    const float distance = std::abs(axis.x_of(scene.surfaces()[surface].level) - ImGui::GetIO().MousePos.x);
    if (distance > least) continue;
    least = distance;
    nearest = surface;
  }
  return nearest;
}

/// Returns whether the last item is held. In a slow frame the last move and the release arrive together.
bool is_held() {
  return (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) ||
         (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left));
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
  const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, px(60)), px(plot_height));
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
