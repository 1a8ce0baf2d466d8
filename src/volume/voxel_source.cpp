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

void VoxelSource::visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                               const Progress& progress) const {
  const auto bytes = os::allocate_large(box.count() * voxel_size());
  read(frame, box, bytes.get(), progress);
  visit(box, bytes.get());
}

void VoxelSource::copy_box(const std::byte* frame, const IndexBox& box, std::byte* destination) const {
  copy_overlap(frame, {.dims = dims_}, destination, box, voxel_size());
}

void copy_overlap(const std::byte* from, const IndexBox& from_box, std::byte* to, const IndexBox& to_box,
                  size_t voxel_size) {
  const IndexBox both = from_box.overlap(to_box);
  if (both.count() == 0) return;
  for (glm::ivec3 row = both.first; row.z < both.end().z; ++row.z) {
    for (row.y = both.first.y; row.y < both.end().y; ++row.y)
      std::memcpy(to + to_box.offset_of(row) * voxel_size, from + from_box.offset_of(row) * voxel_size,
                  both.dims.x * voxel_size);
  }
}

}  // namespace isolens
