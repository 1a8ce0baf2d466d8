#pragma once

#include <vector>

#include "volume/volume.h"

namespace isolens {

inline constexpr size_t max_labels = 256;

/// Returns the values above zero, ascending, if they name regions and do not measure anything. Otherwise, or
/// if there are more than `max_labels`, it returns none.
std::vector<double> find_labels(const kernels::Voxels& voxels);

/// A scene's surface has this colour until one is chosen.
Colour default_surface_colour(size_t surface);

/// Each is as unlike those before it as can be. The first are the default colours of surfaces.
std::vector<Colour> distinct_colours(size_t count);

/// It is a squared distance that weighs green most, since the eye tells greens apart best.
int colour_distance(Colour one, Colour other);

}  // namespace isolens
