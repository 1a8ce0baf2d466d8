// From an array as a file stores it to a Volume's voxels. Failures throw BadData.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/progress.h"
#include "core/volume.h"

namespace isolens {

inline constexpr uint64_t max_volume_side = 1 << 20;
inline constexpr uint64_t max_volume_frames = 1 << 20;

/// Integers of 1, 2, 4 or 8 bytes, and reals of 2, 4 or 8.
struct ElementType {
  enum class Kind : uint8_t { unsigned_integer, signed_integer, real };

  Kind kind = Kind::unsigned_integer;
  size_t size = 1;
};

struct StoredArray {
  ElementType element;
  std::endian byte_order = std::endian::native;
  /// Fastest axis first.
  std::vector<uint64_t> sizes;
  /// Which axes are x, y and z. The others count the frames.
  std::array<size_t, 3> spatial_axes{0, 1, 2};
  /// Of several frame axes, the last counts fastest.
  bool reverse_frame_axes = false;
};

/// Says that an array with these sizes has too few dimensions to have a surface.
[[noreturn]] void reject_flat_array(const std::vector<uint64_t>& sizes);

/// The size in bytes, once the array is known to be a volume within the limits.
size_t checked_size(const StoredArray& array);

/// Throws unless this machine has the memory. Check the size against the file's length first.
void require_memory(size_t size);

/// Sets the volume's dims, frames, type and data from the `checked_size` bytes of the array.
void adopt_array(const StoredArray& array, std::unique_ptr<std::byte[]> bytes, Volume& volume,
                 Progress& progress);

class Source;

/// All of the above, for an array that is the rest of `source`.
void read_array(const StoredArray& array, Source& source, Volume& volume);

}  // namespace isolens
