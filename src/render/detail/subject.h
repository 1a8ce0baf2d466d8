// What a view draws from a volume that follows it, in the terms that decide which blocks are worth reading.
#pragma once

#include <optional>
#include <vector>

#include "render/detail/block.h"
#include "scene/draw_list.h"

namespace isolens {

struct Subject {
  VoxelRecipe recipe;
  /// This is its crop.
  IndexBox kept;
  /// It is drawn by this transfer function. Otherwise it is the wall of a level, or of labels.
  std::optional<VolumeRendering> rendering;
  /// With no level, every label has a wall.
  std::optional<double> level;
  Inside inside = Inside::label;
  /// Nothing is seen through its wall.
  bool is_opaque = false;
  bool has_contours = false;

  static Subject of(const Scene& scene, const Surface& surface);
  static Subject of(const Scene& scene, const VolumeRendering& rendering);
  static Subject of(const Scene& scene, const LabelMap& map, int layer);

  /// Whether voxels with these values may add anything to the picture, caps aside.
  bool may_show(const ValueSpan& values) const;
  /// It takes values that hold no wall, and tells whether they lie within one.
  bool encloses(const ValueSpan& values) const;
  /// Returns the least and the greatest opacity that a rendering gives to any of them.
  glm::dvec2 opacities(const ValueSpan& values) const;
};

/// The scene has one view, whose draws the list holds.
std::vector<Subject> subjects_of(const Scene& scene, const DrawList& list);

}  // namespace isolens
