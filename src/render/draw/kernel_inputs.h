// A scene in the kernels' terms. World space stays in doubles here; kernels get voxel coordinates.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "kernels/draw_options.h"
#include "kernels/shared/shade/view_rays.h"
#include "kernels/surface_options.h"
#include "scene/scene.h"

namespace isolens {

kernels::SurfaceOptions surface_options(const Scene& scene, const Surface& surface);

/// The scene's camera. Depths are in a unit that keeps them near 1, whatever the world's scale.
class Lens {
 public:
  explicit Lens(const Scene& scene);

  /// All of a batch but its mesh.
  kernels::Batch batch(const Volume& volume, kernels::Primitive primitive) const;
  glm::dvec3 world_position(glm::ivec2 pixel, double depth) const;
  kernels::ViewRays rays() const;
  /// View space has the axes of NDC, and lengths in the unit of depth.
  glm::dmat4 view_to_world() const;
  /// The world length of a depth of one.
  double depth_unit() const { return depth_unit_; }
  /// The depths between which the scene lies.
  glm::vec2 depth_range() const { return depth_range_; }

 private:
  View view_{};
  bool is_perspective_;
  glm::dvec2 image_size_;
  /// Of the whole image, and where in NDC the middle of `view_rect` is.
  double half_extent_ = 1;
  double sideways_ = 0;
  double point_radius_;
  bool points_lie_on_surface_;
  bool points_fade_;
  Inspection inspection_;
  glm::vec2 depth_range_{};
  /// The point on the line of sight where depth is zero.
  glm::dvec3 depth_origin_{};
  double depth_unit_ = 1;
};

/// What one batch draws. The batches of the scene's props follow these.
struct ScenePart {
  size_t surface;
  kernels::Primitive primitive;
};

std::vector<ScenePart> scene_parts(const Scene& scene);
kernels::Material part_material(const Scene& scene, const ScenePart& part);
kernels::Material material_of(const Colour& colour);
kernels::Backdrop scene_backdrop(const Scene& scene);

}  // namespace isolens
