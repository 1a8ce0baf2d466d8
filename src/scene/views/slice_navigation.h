// Zooming and panning the slice views. The three move together, since they share one zoom and one middle.
#pragma once

#include "scene/views/slice_layout.h"

namespace isolens {

/// `anchor`, in voxel coordinates, keeps its place in each view. Zooming out also draws the views back in
/// over the volume, so that they are fitted once the zoom is 1.
void zoom_slices(Scene& scene, double zoom, const glm::dvec3& anchor);
/// What `view` shows moves by that many pixels, until the volume's border reaches its middle.
void pan_slices(Scene& scene, const SliceView& view, const glm::dvec2& pixels);

/// Shows that slice across a voxel axis, or the nearest. The other two views pan if they would lose its line.
void go_to_slice(Scene& scene, int axis, double index);
/// As far as the views stay filled: fitted views do not move.
void centre_slices_on_cursor(Scene& scene);

}  // namespace isolens
