// These say where the camera starts for each kind of data. Scans in LPS and simulations keep the default,
// which looks from the front with z up.
#pragma once

#include "volume/volume.h"

namespace isolens {

/// It shows a stack as an image viewer does, with x right, y down and the first slice nearest, but is tilted
/// to show depth.
inline constexpr SuggestedView image_stack_view{.azimuth = 0, .elevation = -60};

/// It looks from well above, since symmetry axes of maps run along z, and tomograms and planar molecules lie
/// in the xy plane.
inline constexpr SuggestedView molecular_view{.azimuth = 20, .elevation = 45};

/// This is the default view, but with -z at the top.
inline constexpr SuggestedView z_down_view{.azimuth = -30, .elevation = -20, .roll = 180};

}  // namespace isolens
