#pragma once

#include "scene/scene.h"

namespace isolens {

/// In linear light, for a share from 0 to 1. Lightness runs evenly: up all the way, or for `balance` up to
/// the middle and down again. `spectrum` keeps it nearly level, which leaves shape to the lighting.
kernels::Float3 map_colour(ColourMap map, double share);
Colour map_swatch(ColourMap map, double share);

}  // namespace isolens
