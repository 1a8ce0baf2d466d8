// Shares a view's place among its slices.
#pragma once

#include <vector>

#include "scene/scene.h"

namespace isolens {

struct SlicePane {
  kernels::PixelRect rect;
  /// The slice lies across this world axis.
  int world_axis = 2;
  /// A tile of a mosaic lies at this share of the way through the volume.
  std::optional<double> share;
  /// The height of its capitals.
  double text_height = 0;
};

/// The part of the first view that its slices and the lines between them span; empty when they are not shown.
/// In the four-up layout, the 3D view lies within it.
kernels::PixelRect slice_area(const Scene& scene);

/// The same, less the room that the colour bars of heat maps take at the right of a slice or a mosaic.
kernels::PixelRect area_of_panes(const Scene& scene);

/// A mosaic is arranged to suit slices whose width over their height is `aspect`.
std::vector<SlicePane> slice_panes(const Scene& scene, double aspect);

}  // namespace isolens
