// Where the camera starts for each field. Scans in LPS and simulations keep the default: z up, from the
// front.
#pragma once

#include "volume/volume.h"

namespace isolens {

/// As a slice is shown on a screen, with x right, y down and the first slice nearest, and tilted to show
/// depth.
inline constexpr SuggestedView image_stack_view{.azimuth = 0, .elevation = -60};

/// From well above: symmetry axes of maps run along z, and tomograms and planar molecules lie in the xy
/// plane.
inline constexpr SuggestedView molecular_view{.azimuth = 20, .elevation = 45};

/// The default view, with -z at the top.
inline constexpr SuggestedView z_down_view{.azimuth = -30, .elevation = -20, .roll = 180};

}  // namespace isolens
