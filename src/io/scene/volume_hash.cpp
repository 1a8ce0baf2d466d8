#include "io/scene/volume_hash.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "base/chunks.h"
#include "io/decode/byte_order.h"
#include "volume/type_name.h"

namespace isolens {

std::string volume_hash(const Volume& volume) {
  static_assert(std::endian::native == std::endian::little, "the hash is of little-endian voxels");
  constexpr size_t block_size = size_t{1} << 20;

  std::string summary(type_name(volume.type));
  for (const int count : {volume.dims.x, volume.dims.y, volume.dims.z, volume.frames}) {
    append_number<int64_t>(summary, count);
  }
  // Adding zero turns -0 into 0.
  append_number(summary, volume.slope);
  append_number(summary, volume.intercept + 0.0);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column)
      append_number(summary, volume.index_to_world[column][row] + 0.0);
  }
  const auto blocks = map_chunks(
      volume.bytes_per_frame() * volume.frames, block_size,
      [&](size_t first, size_t end) { return XXH3_64bits(volume.data.get() + first, end - first); });
  for (const uint64_t block : blocks) append_number(summary, block);
  return fmt::format("xxh3:{:016x}", XXH3_64bits(summary.data(), summary.size()));
}

}  // namespace isolens
