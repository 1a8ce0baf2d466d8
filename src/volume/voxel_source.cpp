#include "volume/voxel_source.h"

#include <cstring>

#include "base/host_memory.h"
#include "base/os/large_memory.h"

namespace isolens {

SharedBytes VoxelSource::read_frame(const FrameId& frame, const Progress& progress) const {
  require_host_memory(frame_size(), "one frame of the volume");
  auto bytes = os::allocate_large(frame_size());
  read(frame, {.dims = dims_}, bytes.get(), progress);
  return bytes;
}

void VoxelSource::copy_box(const std::byte* frame, const IndexBox& box, std::byte* destination) const {
  const size_t row_size = box.dims.x * voxel_size();
  for (int z = box.first.z; z < box.first.z + box.dims.z; ++z) {
    for (int y = box.first.y; y < box.first.y + box.dims.y; ++y, destination += row_size) {
      const size_t first = (static_cast<size_t>(z) * dims_.y + y) * dims_.x + box.first.x;
      std::memcpy(destination, frame + first * voxel_size(), row_size);
    }
  }
}

}  // namespace isolens
