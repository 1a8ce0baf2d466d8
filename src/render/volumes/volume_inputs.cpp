#include "render/volumes/volume_inputs.h"

#include <fmt/format.h>

#include <glm/matrix.hpp>

#include "base/errors.h"
#include "render/draw/lens.h"
#include "scene/views/framing.h"

namespace isolens {

VolumeInputs volume_inputs(const Scene& scene, const DrawList& list, const Lens& lens) {
  if (list.volumes.empty() || scene.inspection != Inspection::none) return {};
  if (list.volumes.size() > kernels::max_volumes) {
    throw UsageError(fmt::format("a view can render {} volumes or channels at once, and this one has {}",
                                 kernels::max_volumes, list.volumes.size()));
  }
  const glm::dvec3 target = place_camera(scene.camera(), bounding_sphere(scene)).target;
  const glm::dmat4 to_world = lens.view_to_world();
  const double unit = lens.depth_unit();
  return {.draws = list.volumes,
          .rays = lens.rays(),
          .view_to_world = to_world,
          .depth_unit = unit,
          .near_depth = scene.camera().orthographic ? 0 : near_plane,
          .target_depth = glm::dot((target - glm::dvec3(to_world[3])) / unit, glm::dvec3(to_world[2]) / unit),
          .clip_plane = scene.clip_plane};
}

}  // namespace isolens
