#include "io/samples/grid.h"

#include <atomic>

#include "base/chunks.h"
#include "io/decode/geometry.h"
#include "io/decode/stored_array.h"

namespace isolens {

Volume blank_volume(const glm::ivec3& dims, ScalarType type, int frames) {
  Volume volume;
  volume.dims = dims;
  volume.frames = frames;
  volume.type = type;
  require_memory(volume.bytes_per_frame() * frames);
  volume.allocate_voxels();
  return volume;
}

void centre_volume(Volume& volume, double spacing) {
  glm::dmat4 placement(spacing);
  placement[3] = glm::dvec4(glm::dvec3(volume.dims - 1) * (-spacing / 2), 1);
  place_volume(volume, placement);
}

void fill_rows(Volume& volume, Progress& progress, const std::function<void(int, int, std::byte*)>& fill) {
  const auto height = static_cast<size_t>(volume.dims.y);
  const size_t rows = height * static_cast<size_t>(volume.dims.z);
  const size_t row_size = volume.bytes_per_frame() / rows;
  std::byte* const voxels = volume.owned_bytes().get();
  std::atomic<size_t> done = 0;
  for_each_chunk(rows, 64, [&](size_t first, size_t end) {
    for (size_t row = first; row < end; ++row) {
      fill(static_cast<int>(row % height), static_cast<int>(row / height), voxels + row * row_size);
    }
    progress.report(static_cast<double>(done += end - first) / static_cast<double>(rows));
  });
}

}  // namespace isolens
