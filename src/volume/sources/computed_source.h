// A source whose voxels are worked out from those of another volume on the same grid.
#pragma once

#include <functional>
#include <span>

#include "volume/volume.h"

namespace isolens {

/// Fills in the values of one row, which starts at `first`. Many threads call it at once.
using RowFunction = std::function<void(const glm::ivec3& first, std::span<double> values)>;
/// Loads what a frame needs, and returns what gives its rows.
using FrameFunction = std::function<RowFunction(const FrameId& frame, const Progress& progress)>;

/// `info` describes the result, whose type must be f32 or f64. It changes whenever `base` does.
std::shared_ptr<VoxelSource> computed_source(const VolumeInfo& info, std::shared_ptr<const Volume> base,
                                             FrameFunction function);

/// Returns the volume's description, for real values that are worked out from its own.
VolumeInfo with_real_values(const VolumeInfo& volume);

/// Returns the volume that was made earlier with this `recipe`, for as long as anyone holds it, or else makes
/// it. The recipe's numbers must decide the function.
std::shared_ptr<const Volume> computed_volume(const std::shared_ptr<const Volume>& base,
                                              const std::vector<double>& recipe, FrameFunction function);

}  // namespace isolens
