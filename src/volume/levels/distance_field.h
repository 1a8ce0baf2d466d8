#pragma once

#include <optional>

#include "volume/volume.h"

namespace isolens {

/// If a frame holds signed distances to a surface, this says which side of zero is inside it. Such values
/// change equally fast nearly everywhere, and have one sign around the border.
std::optional<Inside> distance_field_inside(const VolumeInfo& volume, const kernels::Voxels& voxels,
                                            const Statistics& range);

/// Whether a frame holds distances that are negative inside. It reads the frame.
bool is_negative_inside(const Volume& volume, int frame);

/// Returns the share of a sample of the voxels on a box's faces that lie on the inner side of a level.
double share_of_border_enclosed(const kernels::Voxels& voxels, const kernels::CropBox& box, double level,
                                Inside inside);

}  // namespace isolens
