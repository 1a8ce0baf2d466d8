#pragma once

#include <vector>

#include "volume/volume.h"

namespace isolens {

// The two signs of a field that swings about zero get these colours.
inline constexpr Colour positive_colour{0xf2, 0x8c, 0x48};
inline constexpr Colour negative_colour{0x48, 0x9c, 0xe8};

// Crystallographers show the two signs of a difference map in these.
inline constexpr Colour missing_density_colour{0x4c, 0xc0, 0x5c};
inline constexpr Colour excess_density_colour{0xe4, 0x50, 0x4c};

/// Suggests one surface, a pair for a signed field or one for each label, from one frame and its statistics,
/// `range`. docs/reference/levels.md gives the rules.
Suggestion suggest_surfaces(const VolumeInfo& volume, const kernels::Voxels& voxels, const Statistics& range);

std::vector<SuggestedSurface> surface_for_each(const std::vector<double>& labels);

}  // namespace isolens
