#include "io/sources/plane_array.h"

#include <cstring>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"

namespace isolens {

ArrayLevel plane_level(const SliceShape& shape, const std::vector<uint64_t>& counts, const glm::u64vec2& tile,
                       ReadPlane read) {
  constexpr size_t plane_axes = 3;
  ArrayLevel level{{shape.channels, shape.width, shape.height}, {shape.channels, tile.x, tile.y}};
  level.sizes.insert(level.sizes.end(), counts.begin(), counts.end());
  level.chunk.resize(level.sizes.size(), 1);
  level.read = [shape, sizes = level.sizes, read_plane = std::move(read)](
                   const ArrayRegion& region, std::span<std::byte> values, const Progress& progress) {
    const SliceRect rect{region.first[1], region.first[2], region.sizes[1], region.sizes[2]};
    const size_t pixels = rect.width * rect.height;
    const size_t wanted = region.sizes[0] * shape.element.size;
    const size_t stored = shape.channels * shape.element.size;
    for_each_chunk(values.size() / (pixels * wanted), 1, [&](size_t number, size_t /*end*/) {
      progress.check();
      size_t plane = 0;
      for (size_t axis = plane_axes, rest = number, stride = 1; axis < sizes.size();
           rest /= region.sizes[axis], stride *= sizes[axis++])
        plane += (region.first[axis] + rest % region.sizes[axis]) * stride;
      std::byte* const to = &values[number * pixels * wanted];
      if (wanted == stored) return read_plane(plane, rect, to);
      const auto all = os::allocate_large(pixels * stored);
      read_plane(plane, rect, all.get());
      for (size_t pixel = 0; pixel < pixels; ++pixel)
        std::memcpy(to + pixel * wanted, &all[pixel * stored + region.first[0] * shape.element.size], wanted);
    });
  };
  return level;
}

}  // namespace isolens
