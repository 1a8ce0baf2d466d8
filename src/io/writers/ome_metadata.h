// The JSON of an OME-Zarr 0.4 image, whose arrays have the axes t, c, z, y and x.
#pragma once

#include <span>
#include <string>

#include "volume/large/pyramid.h"

namespace isolens {

/// Blosc compresses each chunk so.
inline constexpr const char* written_compressor = "zstd";
inline constexpr int written_compression_level = 1;

/// Returns the text of the group's .zattrs. Unless they are labels, the voxels of coarser levels are means.
std::string ome_attributes(const Volume& volume, std::span<const PyramidLevel> levels, bool holds_labels);
/// Returns the text of one level's .zarray.
std::string zarr_array_description(const VolumeInfo& volume, const glm::ivec3& dims, const glm::ivec3& chunk);

/// Whether a scale and a translation, which are all that OME-Zarr has, can say where the grid lies.
bool is_plainly_placed(const VolumeInfo& volume);

}  // namespace isolens
