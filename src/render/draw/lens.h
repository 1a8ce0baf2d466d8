#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "kernels/draw_options.h"
#include "kernels/shared/shade/view_rays.h"
#include "scene/scene.h"

namespace isolens {

/// The camera of an isolated view, in the kernels' terms. World space stays in doubles here, and the kernels
/// get voxel coordinates. Depths are in a unit that keeps them near 1, whatever the world's scale.
class Lens {
 public:
  explicit Lens(const Scene& scene);

  /// Fills in all of a batch but its mesh.
  kernels::Batch batch(const glm::dmat4& index_to_world, kernels::Primitive primitive) const;
  glm::dvec3 world_position(glm::ivec2 pixel, double depth) const;
  kernels::ViewRays rays() const;
  /// View space has the axes of NDC, and lengths in the unit of depth.
  glm::dmat4 view_to_world() const;
  /// The world length of a depth of one.
  double depth_unit() const { return depth_unit_; }
  /// The depths between which the scene lies.
  glm::vec2 depth_range() const { return depth_range_; }

 private:
  CameraPose view_{};
  bool is_perspective_;
  glm::dvec2 image_size_;
  /// Half of the whole image's short side, in world units.
  double half_extent_ = 1;
  /// How far the slices shift the middle of the 3D view to the left and up, in NDC.
  glm::dvec2 shift_{0};
  double point_radius_;
  bool points_lie_on_surface_;
  bool points_fade_;
  Inspection inspection_;
  glm::vec2 depth_range_{};
  /// The point on the line of sight where depth is zero.
  glm::dvec3 depth_origin_{};
  double depth_unit_ = 1;
};

}  // namespace isolens
