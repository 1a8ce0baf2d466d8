#include "scene/draw_list.h"
#include "scene/figure/world_lines.h"

#include <algorithm>
#include <numbers>

namespace isolens {

DrawList build_draw_list(const Scene& scene) {
  DrawList list;
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& items) {
    for (size_t index = 0; index < items.size(); ++index) {
      if (!scene.view().hides(items[index].id)) Kind::add_draws(scene, index, list);
    }
  });
  if (scene.view().box && !scene.sources.empty()) list.draws.push_back(box_draw(scene));
  return list;
}

void add_in_mode(const Scene& scene, Draw draw, DrawList& list) {
  if (scene.mode != DrawMode::points) list.draws.push_back(draw);
  if (scene.mode == DrawMode::surface) return;
  draw.primitive = kernels::Primitive::points;
  draw.slice = {};
  if (scene.mode == DrawMode::both) draw.fill = Fill::contrast;
  if (scene.thins_points) {
    // A surface has about this many vertices for each face of a voxel.
    constexpr double vertices_per_face = 1.5;
    const double covered_share = scene.mode == DrawMode::both ? 0.08 : 0.16;
    const glm::dmat3 axes(draw.index_to_world);
    const double face =
        (glm::length(glm::cross(axes[0], axes[1])) + glm::length(glm::cross(axes[1], axes[2])) +
         glm::length(glm::cross(axes[2], axes[0]))) /
        3;
    const double radius = scene.point_radius * pixel_length(scene);
    draw.point_share =
        std::min(covered_share * face / (vertices_per_face * std::numbers::pi * radius * radius), 1.0);
  }
  list.draws.push_back(std::move(draw));
}

}  // namespace isolens
