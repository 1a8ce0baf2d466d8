#include "render/marks/mark_list.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/figure/layout.h"
#include "scene/views/framing.h"
#include "scene/views/slice_layout.h"
#include "volume/unit_symbol.h"

namespace isolens {
namespace {

bool shows_colour_bar(const Scene& scene, const DrawList& list) {
  return scene.colouring.bar && scene.inspection == Inspection::none &&
         std::ranges::count(list.draws, Fill::colour_map, &Draw::fill) > 0;
}

/// A volume's name is left out, since it may be a patient's.
std::string colour_bar_title(ColourBy by, const std::string& units) {
  if (by == ColourBy::volume) return {};
  return (by == ColourBy::height ? "z" : "r") + (units.empty() ? "" : " / " + units);
}

std::string label_of(const DimensionLine& line, const std::string& units) {
  if (line.points.size() > 2) return fmt::format("{:.1f}°", line.value);
  return line.value == 0 ? "" : fmt::format("{:.4g}{}{}", line.value, units.empty() ? "" : " ", units);
}

/// `to_image` gives nothing for a point that the view does not show, and the line is then left out.
template <class ToImage>
void add_dimension(const Scene& scene, const DimensionLine& line, const kernels::PixelRect& rect,
                   double text_height, ToImage to_image, std::vector<Mark>& marks) {
  DimensionMark mark{{rect.width(), rect.height()},
                     {},
                     label_of(line, unit_symbol(*scene.first_volume())),
                     text_height,
                     {rect.left, rect.top},
                     scene.figure.lettering};
  for (const glm::dvec3& world : line.points) {
    const std::optional<glm::dvec2> point = to_image(world);
    if (!point || !std::isfinite(glm::length(*point) + line.value)) return;
    mark.points.push_back(*point - glm::dvec2(mark.origin));
  }
  marks.emplace_back(std::move(mark));
}

void add_colour_bars(const Scene& scene, const DrawList& list, glm::ivec2 area, std::vector<Mark>& marks) {
  if (uses_type(scene)) return;
  std::vector<ColourBarMark> bars;
  if (const Colouring& colouring = scene.colouring; shows_colour_bar(scene, list)) {
    bars.push_back({area, scene.background, colouring.map, colouring.range,
                    colour_bar_title(colouring.by, unit_symbol(*scene.first_volume()))});
  }
  for (const HeatDraw& heat : list.heat) {
    if (heat.has_bar && shows_slices(scene))
      bars.push_back({.area = area,
                      .background = scene.background,
                      .map = heat.map,
                      .range = heat.range,
                      .runs_down = heat.range.y < heat.range.x});
  }
  for (int row = 0; row < std::ssize(bars); ++row) {
    bars[row].row = row;
    bars[row].rows = static_cast<int>(bars.size());
    marks.emplace_back(bars[row]);
  }
}

}  // namespace

std::vector<Mark> marks_of(const Scene& scene, const DrawList& list) {
  if (scene.sources.empty() || !has_camera_view(scene.view())) return {};
  const kernels::PixelRect rect = view_rect(scene);
  const glm::ivec2 area(rect.width(), rect.height());
  const std::string units = unit_symbol(*scene.first_volume());
  const Framing framing(scene);
  const CameraPose& pose = framing.view();

  std::vector<Mark> marks;
  for (const DimensionLine& line : list.dimension_lines) {
    add_dimension(
        scene, line, rect, 0.022 * std::min(area.x, area.y),
        [&](const glm::dvec3& world) { return framing.image_point(world); }, marks);
  }
  add_colour_bars(scene, list, area, marks);
  if (scene.view().gizmo)
    marks.emplace_back(GizmoMark{area, pose.right, pose.up, pose.forward, scene.first_volume()->is_lps,
                                 scene.figure.lettering});
  if (scene.view().scale_bar && !uses_type(scene))
    marks.emplace_back(ScaleBarMark{area, scene.background, pose.half_extent, units});
  return marks;
}

std::vector<Mark> slice_marks(const Scene& scene, const DrawList& list) {
  // A point lies in a slice within half a voxel, and a little more for rounding.
  constexpr double greatest_height = 0.501;
  std::vector<Mark> marks;
  const std::vector<SliceView> views = slice_views(scene);
  for (const SliceView& view : views) {
    const auto to_image = [&](const glm::dvec3& world) {
      const glm::dvec3 place = view.project(world);
      return view.is_projection || std::abs(place.z) < greatest_height ? std::optional(glm::dvec2(place))
                                                                       : std::nullopt;
    };
    for (const DimensionLine& line : list.dimension_lines) {
      if (line.is_on_slices) add_dimension(scene, line, view.rect, view.text_height, to_image, marks);
    }
  }
  if (!views.empty() && !has_camera_view(scene.view()))
    add_colour_bars(scene, list, {scene.width, scene.height}, marks);
  return marks;
}

std::vector<Mark> picture_marks(const Scene& scene) {
  std::vector<Mark> marks;
  for (Graphic& graphic : figure_graphics(scene))
    marks.emplace_back(GraphicMark{{scene.width, scene.height}, scene.background, std::move(graphic)});
  return marks;
}

std::vector<Sprite> sprites_of(const Mark& mark) {
  std::vector<Sprite> sprites = std::visit([](const auto& one) { return one.sprites(); }, mark);
  std::erase_if(sprites, [](const Sprite& sprite) { return sprite.image.pixels.empty(); });
  return sprites;
}

}  // namespace isolens
