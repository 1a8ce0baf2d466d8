#pragma once

#include <functional>
#include <optional>

#include "render/detail/block_tree.h"
#include "render/detail/subject.h"
#include "scene/views/framing.h"
#include "scene/views/slice_layout.h"

namespace isolens {

/// What one view sees of the volumes that follow it.
class Sight {
 public:
  /// The scene has one view.
  explicit Sight(Scene scene);

  const Scene& scene() const { return scene_; }
  const DrawList& draws() const { return draws_; }
  const std::vector<Subject>& subjects() const { return subjects_; }
  const std::vector<SliceView>& slices() const { return slices_; }

  /// Finds how far the camera sees, along a coarse grid of rays through the blocks that are known so far.
  void look(const std::function<const BlockTree&(const VoxelRecipe&)>& tree_of);
  /// Returns the most pixels that a unit of length takes anywhere in a box of a subject's finest voxels. It
  /// is zero for a box that is out of view, and counts for less where the box is hidden.
  double pixels_per_length(const Subject& subject, const IndexBox& box) const;
  /// Whether a box that is not all cut away reaches the cap of the clip plane.
  bool meets_cap(const Subject& subject, const IndexBox& box) const;

 private:
  double from_camera(const Subject& subject, const IndexBox& box) const;
  bool is_hidden(std::span<const glm::dvec3> corners, double nearest) const;
  glm::dvec2 depths_of(const Subject& subject) const;
  /// Returns the depth behind which the subject hides everything.
  double hiding_depth(const Subject& subject, const BlockTree& tree, const Ray& ray) const;

  Scene scene_;
  DrawList draws_;
  std::vector<Subject> subjects_;
  std::vector<SliceView> slices_;
  Framing framing_;
  kernels::PixelRect rect_;
  /// What the camera sees lies on the positive side of them all.
  std::vector<glm::dvec4> planes_;
  glm::ivec2 rays_{0};
  std::vector<double> depths_;
};

/// Returns the finest voxels of a volume that a slice view passes through, or the nearest if it misses them
/// all.
IndexBox voxels_in_view(const Volume& volume, const SliceView& view);
double pixel_length_of(const SliceView& view);

}  // namespace isolens
