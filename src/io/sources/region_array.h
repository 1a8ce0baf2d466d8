// Makes a source of an array that a library, a helper program or Python reads a region at a time.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/decode/stored_array.h"

namespace isolens {

/// Both have a number for each axis of an array. Those of an ArrayLevel come fastest first.
struct ArrayRegion {
  std::vector<uint64_t> first, sizes;

  uint64_t end(size_t axis) const { return first[axis] + sizes[axis]; }
};

/// Returns the part of an array of these `sizes` that holds a box of one frame. `order` lists its axes as
/// `axis_order` does, and may leave out those of length 1.
ArrayRegion region_of_box(std::span<const uint64_t> sizes, std::span<const size_t> order, uint64_t frame,
                          const IndexBox& box);

/// Picks the sizes along x, y and z, which are the first three axes of `order`. None is past the limit for a
/// volume.
glm::ivec3 along_space(std::span<const uint64_t> sizes, std::span<const size_t> order);

struct ArrayLevel {
  /// Only its spatial axes are shorter than those of the finest.
  std::vector<uint64_t> sizes;
  /// A read decodes whole chunks of this size.
  std::vector<uint64_t> chunk;
  /// Fills in the values of a region without gaps, in this machine's byte order. Any thread may call it.
  std::function<void(const ArrayRegion&, std::span<std::byte> values, const Progress&)> read;
};

/// Sets the volume's dims, frames, type and coarser resolutions, and gives it a source. The finest level
/// comes first, and all of them fill the same part of the world. It reads nothing, so 64-bit integers become
/// f64.
void attach_region_array(const StoredArray& array, std::vector<ArrayLevel> levels, Volume& volume);

/// Takes the indices of a level to those of the finest, where the outer faces of their voxels coincide.
glm::dmat4 evenly_coarser(const glm::ivec3& dims, const glm::ivec3& finest);

/// Returns how many bytes one frame of the array takes. Throws BadData unless it is within the limits.
uint64_t frame_bytes_of(const StoredArray& array);

}  // namespace isolens
