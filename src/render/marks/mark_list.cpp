#include "render/marks/mark_list.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/views/framing.h"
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

}  // namespace

std::vector<Mark> marks_of(const Scene& scene, const DrawList& list) {
  if (scene.sources.empty()) return {};
  const kernels::PixelRect rect = view_rect(scene);
  const glm::ivec2 area(rect.width(), rect.height());
  const std::string units = unit_symbol(*scene.first_volume());
  const Framing framing(scene);
  const CameraPose& pose = framing.view();

  std::vector<Mark> marks;
  for (const DimensionLine& line : list.dimension_lines) {
    const auto from = framing.image_point(line.from);
    const auto to = framing.image_point(line.to);
    const double length = glm::distance(line.from, line.to);
    if (from && to && std::isfinite(glm::distance(*from, *to) + length))
      marks.emplace_back(DimensionMark{area, *from, *to, length, units});
  }
  if (const Colouring& colouring = scene.colouring; shows_colour_bar(scene, list)) {
    marks.emplace_back(ColourBarMark{area, scene.background, colouring.map, colouring.range,
                                     colour_bar_title(colouring.by, units)});
  }
  if (scene.view().gizmo)
    marks.emplace_back(GizmoMark{area, pose.right, pose.up, pose.forward, scene.first_volume()->is_lps});
  if (scene.view().scale_bar)
    marks.emplace_back(ScaleBarMark{area, scene.background, pose.half_extent, units});
  return marks;
}

std::vector<Sprite> sprites_of(const Mark& mark) {
  std::vector<Sprite> sprites = std::visit([](const auto& one) { return one.sprites(); }, mark);
  std::erase_if(sprites, [](const Sprite& sprite) { return sprite.image.pixels.empty(); });
  return sprites;
}

}  // namespace isolens
