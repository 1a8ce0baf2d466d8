#include "gui/tools/pointed_voxel.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "gui/session/scene_queries.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {

glm::ivec3 voxel_under_surface(const Scene& scene, SourceId source, int frame, const glm::dvec3& position) {
  const Volume& volume = *scene.volume(source);
  const auto is_shown_label = [&](const glm::ivec3& voxel) {
    const double value = volume.value_at(frame, voxel);
    const auto is_in_map = [&](const LabelMap& map) {
      return map.source == source && map.visible && value != 0 && std::isfinite(value) &&
             map.shown->has({0, std::llround(value)});
    };
    return std::ranges::any_of(scene.label_maps(), is_in_map) ||
           std::ranges::any_of(scene.surfaces(), [&](const Surface& surface) {
             return surface.visible && !scene.view().hides(surface.id) && surface.source == source &&
                    surface.inside == Inside::label && surface.level == value;
           });
  };
  glm::ivec3 best = nearest_voxel(volume, position);
  // Each voxel of a large volume costs a read.
  const bool has_labels = !scene.label_maps().empty() ||
                          std::ranges::count(scene.surfaces(), Inside::label, &Surface::inside) > 0;
  if (!has_labels) return best;
  double least = HUGE_VAL;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 voxel =
        nearest_voxel(volume, glm::floor(position) + glm::dvec3(corner & 1, (corner >> 1) & 1, corner >> 2));
    const double distance = glm::distance(position, glm::dvec3(voxel));
    if (distance >= least || !is_shown_label(voxel)) continue;
    least = distance;
    best = voxel;
  }
  return best;
}

}  // namespace isolens::gui
