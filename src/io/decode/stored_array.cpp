#include "io/decode/stored_array.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/reorder_axes.h"
#include "io/decode/text.h"
#include "io/decode/wide_integers.h"

namespace isolens {
namespace {

using Bytes = std::unique_ptr<std::byte[]>;

constexpr size_t chunk_size = 1 << 18;
constexpr uint64_t max_volume_bytes = uint64_t{1} << 44;

template <class Word>
void swap_bytes(std::byte* bytes, size_t first, size_t end) {
  auto* const words = reinterpret_cast<Word*>(bytes);
  for (size_t i = first; i < end; ++i) {
    Word swapped = 0;
    for (size_t byte = 0; byte < sizeof(Word); ++byte) {
      swapped = static_cast<Word>(swapped << 8 | ((words[i] >> (8 * byte)) & 0xff));
    }
    words[i] = swapped;
  }
}

}  // namespace

std::optional<ScalarType> scalar_type_of(ElementType element) {
  using enum ScalarType;
  const bool is_signed = element.kind == ElementType::Kind::signed_integer;
  const bool is_real = element.kind == ElementType::Kind::real;
  if (element.size == 8) return is_real ? std::optional(f64) : std::nullopt;
  if (is_real) return element.size == 4 ? f32 : f16;
  if (element.size == 4) return is_signed ? i32 : u32;
  if (element.size == 2) return is_signed ? i16 : u16;
  return is_signed ? i8 : u8;
}

std::vector<size_t> axis_order(const StoredArray& array) {
  std::vector<size_t> order(array.spatial_axes.begin(), array.spatial_axes.end());
  for (size_t axis = 0; axis < array.sizes.size(); ++axis) {
    if (std::ranges::count(array.spatial_axes, axis) == 0) order.push_back(axis);
  }
  if (array.reverse_frame_axes) std::reverse(order.begin() + 3, order.end());
  return order;
}

std::optional<ElementType> find_element_type(std::string_view name) {
  using enum ElementType::Kind;
  const std::string wanted = lower_case(name);
  for (const auto kind : {unsigned_integer, signed_integer, real}) {
    for (size_t size = kind == real ? 2 : 1; size <= 8; size *= 2) {
      if (element_name({kind, size}) == wanted) return ElementType{kind, size};
    }
  }
  return std::nullopt;
}

std::optional<ElementType> element_of_type_code(std::string_view code) {
  if (!is_one_of(code, "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8")) return std::nullopt;
  ElementType element{.size = static_cast<size_t>(code[1] - '0')};
  if (code[0] == 'i') element.kind = ElementType::Kind::signed_integer;
  if (code[0] == 'f') element.kind = ElementType::Kind::real;
  return element;
}

std::optional<ElementType> find_aliased_type(std::span<const TypeAliases> types, std::string_view alias) {
  for (const TypeAliases& type : types) {
    if (is_one_of(alias, type.aliases)) return find_element_type(type.numpy_name);
  }
  return std::nullopt;
}

std::string element_name(ElementType element) {
  constexpr std::array<std::string_view, 3> kinds{"uint", "int", "float"};
  return fmt::format("{}{}", kinds[static_cast<size_t>(element.kind)], 8 * element.size);
}

std::string shape_text(const std::vector<uint64_t>& sizes) {
  std::string text;
  for (const uint64_t size : sizes) text += fmt::format("{}{}", text.empty() ? "" : "x", size);
  return text;
}

void reject_flat_array(const std::vector<uint64_t>& sizes) {
  std::vector<uint64_t> sides = sizes;
  std::erase(sides, 1);
  if (sides.size() >= 2) {
    refuse("it is a 2D image ({}), and a surface needs a 3D volume", shape_text(sides));
  }
  refuse("it is a list of {} value(s), and a surface needs a 3D volume", sides.empty() ? 1 : sides.front());
}

size_t checked_size(const StoredArray& array) {
  // Readers put one channel before x.
  const bool has_lone_channel = array.sizes.size() > 3 && array.sizes[0] == 1;
  const std::string shape = shape_text({array.sizes.begin() + (has_lone_channel ? 1 : 0), array.sizes.end()});
  if (std::ranges::count(array.sizes, 0) > 0) refuse("it has no voxels ({})", shape);
  if (array.sizes.size() < 3) reject_flat_array(array.sizes);
  const auto [x, y, z] = array.spatial_axes;
  const std::vector<uint64_t> sides{array.sizes[x], array.sizes[y], array.sizes[z]};
  if (std::ranges::min(sides) < 2) reject_flat_array(sides);
  if (std::ranges::max(sides) > max_volume_side) {
    refuse("its size, {}, is past the limit of {} voxels a side", shape, max_volume_side);
  }
  uint64_t count = 1;
  for (const uint64_t size : array.sizes) {
    if (size > max_volume_bytes / array.element.size / count) {
      refuse("its size, {}, is past the limit of {} TiB", shape, max_volume_bytes >> 40);
    }
    count *= size;
  }
  if (count / (sides[0] * sides[1] * sides[2]) > max_volume_frames) {
    refuse("its size, {}, is past the limit of {} frames", shape, max_volume_frames);
  }
  return count * array.element.size;
}

void require_memory(size_t size) {
  if (size <= os::installed_memory()) return;
  refuse("its voxels take {} MiB, and this machine has {} MiB of memory", size >> 20,
         os::installed_memory() >> 20);
}

void to_native_order(std::span<std::byte> bytes, ElementType element, std::endian order,
                     const Progress& progress) {
  if (order == std::endian::native || element.size == 1) return;
  for_each_chunk(bytes.size() / element.size, chunk_size, [&](size_t first, size_t end) {
    progress.check();
    if (element.size == 2) swap_bytes<uint16_t>(bytes.data(), first, end);
    if (element.size == 4) swap_bytes<uint32_t>(bytes.data(), first, end);
    if (element.size == 8) swap_bytes<uint64_t>(bytes.data(), first, end);
  });
}

void set_grid(const StoredArray& array, VolumeInfo& info) {
  const size_t count = checked_size(array) / array.element.size;
  for (int axis = 0; axis < 3; ++axis)
    info.dims[axis] = static_cast<int>(array.sizes[array.spatial_axes[axis]]);
  info.frames = static_cast<int>(count / info.voxels_per_frame());
}

void set_channel_axis(const StoredArray& array, size_t axis, std::vector<Channel> channels,
                      VolumeInfo& info) {
  const std::vector<size_t> order = axis_order(array);
  const auto place = std::ranges::find(order, axis);
  if (place < order.begin() + 3) return;
  if (channels.size() != array.sizes[axis]) channels.assign(array.sizes[axis], {});
  info.channels = std::move(channels);
  info.channel_stride = 1;
  for (auto faster = order.begin() + 3; faster != place && info.channel_count() > 1; ++faster)
    info.channel_stride *= static_cast<int>(array.sizes[*faster]);
}

Bytes join_frames(std::vector<Bytes> frames, size_t frame_size) {
  if (frames.size() == 1) return std::move(frames.front());
  Bytes joined = os::allocate_large(frame_size * frames.size());
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    std::copy_n(frames[frame].get(), frame_size, &joined[frame * frame_size]);
    frames[frame].reset();
  }
  return joined;
}

void adopt_array(const StoredArray& array, Bytes bytes, Volume& volume, Progress& progress) {
  set_grid(array, volume);
  const std::span stored(bytes.get(), checked_size(array));
  to_native_order(stored, array.element, array.byte_order, progress);

  if (const auto type = scalar_type_of(array.element)) {
    volume.type = *type;
  } else {
    volume.type = narrowest_type(range_of_integers(stored, array.element), volume.warnings);
    Bytes narrow = os::allocate_large(volume.bytes_per_frame() * static_cast<size_t>(volume.frames));
    narrow_integers(stored, array.element, volume.type, narrow.get());
    bytes = std::move(narrow);
  }
  reorder_axes(bytes, volume.type, array.sizes, axis_order(array), progress);
  volume.set_voxels(std::move(bytes));
}

}  // namespace isolens
