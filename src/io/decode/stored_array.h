// From an array as a file stores it to a Volume's voxels. Failures throw BadData.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

inline constexpr uint64_t max_volume_side = 1 << 20;
inline constexpr uint64_t max_volume_frames = 1 << 20;

/// Integers of 1, 2, 4 or 8 bytes, and reals of 2, 4 or 8.
struct ElementType {
  enum class Kind : uint8_t { unsigned_integer, signed_integer, real };

  Kind kind = Kind::unsigned_integer;
  size_t size = 1;

  bool operator==(const ElementType&) const = default;
};

inline constexpr ElementType float64_element{ElementType::Kind::real, 8};

/// From NumPy's names, such as "uint8" or "float32", in any letter case.
std::optional<ElementType> find_element_type(std::string_view name);
std::string element_name(ElementType element);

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

/// Such as "4x3x2".
std::string shape_text(const std::vector<uint64_t>& sizes);

/// Says that an array with these sizes has too few dimensions to have a surface.
[[noreturn]] void reject_flat_array(const std::vector<uint64_t>& sizes);

/// The size in bytes, once the array is known to be a volume within the limits.
size_t checked_size(const StoredArray& array);

/// Throws unless this machine has the memory. Check the size against the file's length first.
void require_memory(size_t size);

void to_native_order(std::span<std::byte> bytes, ElementType element, std::endian order,
                     const Progress& progress);

/// Sets the volume's dims, frames, type and data from the `checked_size` bytes of the array.
void adopt_array(const StoredArray& array, std::unique_ptr<std::byte[]> bytes, Volume& volume,
                 Progress& progress);

class Source;

/// All of the above, for an array that is the rest of `source`.
void read_array(const StoredArray& array, Source& source, Volume& volume);

}  // namespace isolens
