// Colours that are easy to tell apart.
#pragma once

#include <cstddef>
#include <vector>

#include "base/image.h"

namespace isolens {

/// A scene's surface has this colour until one is chosen.
Colour default_surface_colour(size_t surface);

/// Each is as unlike those before it as can be. The first are the default colours of surfaces.
std::vector<Colour> distinct_colours(size_t count);

/// It is a squared distance that weighs green most, since the eye tells greens apart best.
int colour_distance(Colour one, Colour other);

}  // namespace isolens
