// Turns an array as a file stores it into a Volume's voxels. Failures throw BadData.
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

/// These are far beyond real data, and keep the arithmetic on a hostile header's sizes from overflowing.
inline constexpr uint64_t max_volume_side = 1 << 20;
inline constexpr uint64_t max_volume_frames = 1 << 20;

/// Integers have 1, 2, 4 or 8 bytes, and reals have 2, 4 or 8.
struct ElementType {
  enum class Kind : uint8_t { unsigned_integer, signed_integer, real };

  Kind kind = Kind::unsigned_integer;
  size_t size = 1;

  bool operator==(const ElementType&) const = default;
};

inline constexpr ElementType float64_element{ElementType::Kind::real, 8};

/// Takes NumPy's names, such as "uint8" or "float32", in any letter case.
std::optional<ElementType> find_element_type(std::string_view name);
/// Takes NumPy's short codes without their byte order, such as "u2". A bool counts as a byte.
std::optional<ElementType> element_of_type_code(std::string_view code);

/// A format has its own names for a type, which are separated by spaces.
struct TypeAliases {
  std::string_view numpy_name;
  std::string_view aliases;
};

std::optional<ElementType> find_aliased_type(std::span<const TypeAliases> types, std::string_view alias);

std::string element_name(ElementType element);
/// There is none for 64-bit integers, whose type in a volume depends on their values.
std::optional<ScalarType> scalar_type_of(ElementType element);

struct StoredArray {
  ElementType element;
  std::endian byte_order = std::endian::native;
  /// The fastest axis comes first.
  std::vector<uint64_t> sizes;
  /// This says which axes are x, y and z. The others count the frames.
  std::array<size_t, 3> spatial_axes{0, 1, 2};
  /// If it is set, the last of several frame axes counts fastest, and otherwise the first.
  bool reverse_frame_axes = false;
};

/// Lists the stored axes as a volume orders them: x, y and z, and then those of the frames, fastest first.
std::vector<size_t> axis_order(const StoredArray& array);

/// Joins the sizes as in "4x3x2".
std::string shape_text(const std::vector<uint64_t>& sizes);

/// Says that an array with these sizes has too few dimensions to have a surface.
[[noreturn]] void reject_flat_array(const std::vector<uint64_t>& sizes);

/// Returns the size in bytes, once the array is known to be a volume within the limits.
size_t checked_size(const StoredArray& array);

/// Throws unless this machine has the memory. Check the size against the file's length first.
void require_memory(size_t size);

void to_native_order(std::span<std::byte> bytes, ElementType element, std::endian order,
                     const Progress& progress);

/// Sets `dims` and `frames`, once the array is known to be within the limits.
void set_grid(const StoredArray& array, VolumeInfo& info);

/// Says that a stored axis counts the channels, unless it is x, y or z. The channels stay unnamed unless
/// `channels` has one for each. The array must be within the limits.
void set_channel_axis(const StoredArray& array, size_t axis, std::vector<Channel> channels, VolumeInfo& info);

/// Copies frames of `frame_size` bytes into one block, and frees each as soon as it is copied.
std::unique_ptr<std::byte[]> join_frames(std::vector<std::unique_ptr<std::byte[]>> frames, size_t frame_size);

/// Sets the volume's dims, frames, type and voxels from the `checked_size` bytes of the array.
void adopt_array(const StoredArray& array, std::unique_ptr<std::byte[]> bytes, Volume& volume,
                 Progress& progress);

}  // namespace isolens
