#pragma once

#include "base/image.h"
#include "scene/colours/colouring.h"

namespace isolens {

/// The colour at a share from 0 to 1 of the map, in linear light. Lightness runs evenly: up all the way, or
/// for `balance` up to the middle and down again. `spectrum` keeps it nearly level, which leaves shape to the
/// lighting.
kernels::Float3 map_colour(ColourMap map, double share);
Colour map_swatch(ColourMap map, double share);

}  // namespace isolens
