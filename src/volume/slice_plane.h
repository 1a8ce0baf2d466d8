// These give planes of a volume's values, after slope and intercept.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "volume/value_scale.h"
#include "volume/volume.h"

namespace isolens {

/// Returns the two voxel axes that lie in a plane across `axis`, the lower first.
inline glm::ivec2 axes_across(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

struct SlicePlane {
  /// The size is along `axes_across`, of which the first varies fastest.
  glm::ivec2 size{0};
  std::vector<float> values;
};

/// An index beyond the volume gives the nearest slice.
SlicePlane slice_plane(const Volume& volume, int frame, int axis, int index, const ValueScale& scale = {});
/// Takes the greatest value along the axis. It is NaN only where all of them are.
SlicePlane projected_plane(const Volume& volume, int frame, int axis, const ValueScale& scale = {});

/// Returns the values to draw black and white at first. Padding and a few extreme voxels do not widen it.
glm::dvec2 first_window(const Volume& volume, int frame);

}  // namespace isolens
