// Some voxels cannot stay as they were stored, such as magnitudes, resampled slices and frames of unlike
// scales.
#pragma once

#include <functional>
#include <span>

#include "volume/volume.h"

namespace isolens {

/// Returns f32 where that holds every value of `type`, and otherwise f64.
ScalarType real_type_for(ScalarType type);

/// Reads the values from voxel `first` on, after slope and intercept. The volume must own its voxels.
void load_values(const Volume& volume, size_t first, std::span<double> values);

/// Fills `count` reals of `type`, on all threads. `compute(first, values)` gives a run of them.
void fill_reals(std::byte* destination, ScalarType type, size_t count,
                const std::function<void(size_t, std::span<double>)>& compute);

}  // namespace isolens
