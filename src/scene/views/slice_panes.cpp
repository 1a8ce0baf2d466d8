#include "scene/views/slice_panes.h"

#include <algorithm>
#include <ranges>

#include "scene/views/framing.h"

namespace isolens {
namespace {

using kernels::PixelRect;

/// Capitals are one part in this many of the view's height.
constexpr double text_lines = 76;

std::vector<SlicePane> strip_panes(const PixelRect& column) {
  const int line = 1 + column.width() / 400;
  std::vector<SlicePane> panes;
  panes.reserve(3);
  for (int place = 0; place < 3; ++place) {
    panes.push_back(
        {.rect = {column.left + line, column.top + column.height() * place / 3 + (place > 0 ? line : 0),
                  column.right, column.top + column.height() * (place + 1) / 3},
         .world_axis = 2 - place,
         .text_height = std::min(column.width() / 32.0, column.height() / text_lines)});
  }
  return panes;
}

std::vector<SlicePane> quarter_panes(const PixelRect& area, const PixelRect& camera) {
  const int line = 1 + area.height() / 800;
  return {{{camera.right + line, area.top, area.right, camera.bottom}, 2},
          {{area.left, camera.bottom + line, camera.right, area.bottom}, 1},
          {{camera.right + line, camera.bottom + line, area.right, area.bottom}, 0}};
}

std::vector<SlicePane> mosaic_panes(PixelRect area, const SlicePanel& panel, double aspect) {
  const int count = std::max(panel.mosaic_count, 1);
  const auto rows_for = [&](int columns) { return (count + columns - 1) / columns; };
  // Each tile has a line of text above and below its slice, and a thin gap at each side.
  const glm::dvec2 frame = std::min(area.width(), area.height()) / text_lines * glm::dvec2(1, 3.8);
  const auto slice_width = [&](int columns) {
    return std::min(1.0 * area.width() / columns - frame.x,
                    (1.0 * area.height() / rows_for(columns) - frame.y) * aspect);
  };
  const int columns = std::ranges::max(std::views::iota(1, count + 1), {}, slice_width);
  const int rows = rows_for(columns);
  const glm::dvec2 needed = (std::max(slice_width(columns), frame.y) * glm::dvec2(1, 1 / aspect) + frame) *
                            glm::dvec2(columns, rows);
  const glm::ivec2 spare = glm::max(glm::dvec2(area.width(), area.height()) - needed, 0.0) / 2.0;
  area = {area.left + spare.x, area.top + spare.y, area.right - spare.x, area.bottom - spare.y};
  std::vector<SlicePane> panes;
  for (int tile = 0; tile < count; ++tile) {
    const int column = tile % columns;
    const int row = tile / columns;
    panes.push_back(
        {{area.left + area.width() * column / columns, area.top + area.height() * row / rows,
          area.left + area.width() * (column + 1) / columns, area.top + area.height() * (row + 1) / rows},
         static_cast<int>(panel.axis),
         std::lerp(panel.mosaic_span.x, panel.mosaic_span.y, count > 1 ? tile / (count - 1.0) : 0.5)});
  }
  return panes;
}

}  // namespace

PixelRect slice_area(const Scene& scene) {
  PixelRect area = view_place(scene, 0);
  const SlicePanel& panel = scene.view().slices;
  if (scene.sources.empty() || !panel.shown) {
    area.left = area.right;
  } else if (panel.layout == SliceLayout::strip) {
    area.left = view_rect(scene).right;
  }
  return area;
}

PixelRect area_of_panes(const Scene& scene) {
  PixelRect area = slice_area(scene);
  const bool has_bar =
      std::ranges::any_of(scene.heat_maps(), [](const HeatMap& heat) { return heat.visible && heat.bar; });
  if (has_bar && !has_camera_view(scene.view())) area.right -= std::min(area.width(), area.height()) / 6;
  return area;
}

std::vector<SlicePane> slice_panes(const Scene& scene, double aspect) {
  // Text in a small pane is no higher than one part in this many of it.
  constexpr double least_lines = 14;
  const PixelRect area = area_of_panes(scene);
  const SlicePanel& panel = scene.view().slices;
  if (area.empty()) return {};
  if (panel.layout == SliceLayout::strip) return strip_panes(area);
  std::vector<SlicePane> panes{{area, static_cast<int>(panel.axis)}};
  if (panel.layout == SliceLayout::four_up) panes = quarter_panes(area, view_rect(scene));
  if (panel.layout == SliceLayout::mosaic) panes = mosaic_panes(area, panel, aspect);
  for (SlicePane& pane : panes) {
    pane.text_height = std::min(std::min(area.width(), area.height()) / text_lines,
                                std::min(pane.rect.width(), pane.rect.height()) / least_lines);
  }
  return panes;
}

}  // namespace isolens
