#include "gui/panels/surfaces/histogram.h"

#include "gui/common/text.h"
#include "gui/panels/surfaces/level_ticks.h"
#include "gui/widgets/text_items.h"

namespace isolens::gui {
namespace {

constexpr float tick_text_size = 13;
constexpr ImU32 bar_colour = IM_COL32(0x48, 0x51, 0x65, 0xff);
/// The plot is this many times as high as its highest point, which leaves a gap at the top.
constexpr double headroom = 1.12;
/// A bin is given at least this share of the mean width, so that an empty one does not divide by zero.
constexpr double least_bin_width = 1e-9;

/// Points of a graph. `xs` are positions along the axis, which are in view from 0 to 1.
struct Graph {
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
Graph histogram_of(const LevelProfile& profile, const LevelRange& range) {
  Graph graph;
  const auto bins = static_cast<double>(profile.levels.size());
  for (size_t i = 1; i < profile.levels.size(); ++i) {
    const double left = range.position_of(profile.levels[i - 1]);
    const double right = range.position_of(profile.levels[i]);
    // On a logarithmic axis, bins of whole numbers are of unlike widths.
    const double height = std::log1p(profile.counts[i] / std::max((right - left) * bins, least_bin_width));
    graph.add(left, height);
    graph.add(right, height);
  }
  graph.normalise();
  return graph;
}

/// Plots the square root of the area, which keeps the peak where the level runs through noise from flattening
/// the rest.
Graph area_curve_of(const LevelProfile& profile, const LevelRange& range) {
  Graph graph;
  for (size_t i = 0; i < profile.levels.size(); ++i)
    graph.add(range.position_of(profile.levels[i]), std::sqrt(profile.areas[i]));
  graph.normalise();
  return graph;
}

/// Returns the place on the screen of a point of the graph, which may lie outside the plot.
ImVec2 point_of(const Graph& graph, size_t index, const Axis& axis) {
  return {axis.start() + static_cast<float>(axis.travel() * graph.xs[index]),
          axis.high.y - static_cast<float>((axis.high.y - axis.low.y) * graph.ys[index] / headroom)};
}

/// Returns whether the part of the graph from `index` to the next point is in view.
bool is_in_view(const Graph& graph, size_t index) { return graph.xs[index + 1] >= 0 && graph.xs[index] <= 1; }

}  // namespace

void plot_profile(const LevelProfile& profile, const Axis& axis, bool with_areas) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect({axis.start(), axis.low.y}, {axis.start() + axis.travel(), axis.high.y}, true);
  const Graph bars = histogram_of(profile, axis.range);
  for (size_t i = 0; i + 1 < bars.xs.size(); i += 2) {
    if (is_in_view(bars, i))
      canvas.AddRectFilled(point_of(bars, i, axis), {point_of(bars, i + 1, axis).x, axis.high.y}, bar_colour);
  }
  const Graph curve = with_areas ? area_curve_of(profile, axis.range) : Graph();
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

bool is_held() {
  return (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) ||
         (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left));
}

}  // namespace isolens::gui
