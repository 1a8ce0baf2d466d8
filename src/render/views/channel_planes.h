// Slices show a volume's channels in the colours and the ranges of their renderings.
#pragma once

#include <functional>
#include <optional>

#include "scene/scene.h"
#include "volume/slice_plane.h"

namespace isolens {

/// Returns the visible renderings of the sliced volume, or nothing unless it has several channels rendered,
/// of which one at least shows.
std::optional<std::vector<VolumeRendering>> blended_channels(const Scene& scene);

/// Returns three planes of sRGB from 0 to 1: red, green and blue. `values_of` gives a frame's plane.
std::vector<float> blended_planes(const Volume& volume, const std::vector<VolumeRendering>& channels,
                                  int axis,
                                  const std::function<SlicePlane(int frame, const ValueScale&)>& values_of);

}  // namespace isolens
