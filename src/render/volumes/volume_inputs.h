#pragma once

#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "kernels/shared/shade/view_rays.h"
#include "scene/draw_list.h"

namespace isolens {

class Lens;
struct DetailPlan;

/// All that the volumes of a view depend on.
struct VolumeInputs {
  std::vector<VolumeDraw> draws;
  kernels::ViewRays rays;
  glm::dmat4 view_to_world{1};
  /// The world length of a depth of one.
  double depth_unit = 1;
  /// Nothing is drawn in front of this depth, and a slab lies around that of the camera's target.
  double near_depth = 0, target_depth = 0;
  std::optional<glm::dvec4> clip_plane;
  /// The volumes that follow the view are drawn from this.
  std::shared_ptr<const DetailPlan> plan;

  bool operator==(const VolumeInputs&) const = default;
};

/// Throws UsageError when the view shows more volumes than can be drawn at once.
VolumeInputs volume_inputs(const Scene& scene, const DrawList& list, const Lens& lens);

}  // namespace isolens
