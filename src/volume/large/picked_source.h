// A source that takes some of the columns, rows and slices of another. Crops and coarser levels are made so.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// Thinning out more than this would take minutes, for every picture.
inline constexpr size_t most_thinned_bytes = size_t{32} << 30;

/// For each axis it lists the voxels to take. A list never falls, and may repeat a voxel.
using Picks = std::array<std::vector<int>, 3>;

Picks picks_of(const IndexBox& box);

/// Takes them from one of the volume's stored resolutions, and decodes each chunk that it needs once.
/// `to_volume` takes the result's indices to the volume's own.
std::shared_ptr<Volume> picked_volume(const Volume& volume, int resolution, Picks picks,
                                      const glm::dmat4& to_volume);

/// Returns a box of the volume, which lies where it did and is read when it is needed.
std::shared_ptr<Volume> box_of_volume(const Volume& volume, const IndexBox& box);

/// Reads a box of one frame now. The result has that one frame.
std::shared_ptr<Volume> loaded_box(const Volume& volume, int frame, const IndexBox& box,
                                   const Progress& progress);

}  // namespace isolens
