#include "render/voxels/slice_stream.h"

#include <algorithm>
#include <cstring>

#include "base/os/large_memory.h"

namespace isolens {

SliceStream::SliceStream(const Volume& volume, int frame, int most_slices,
                         const std::shared_ptr<kernels::Memory>& memory)
    : volume_(volume),
      frame_(frame),
      slice_bytes_(volume.bytes_per_frame() / volume.dims.z),
      chunk_depth_(volume.voxel_source()->chunk_dims(0).z) {
  // The slab's mesh needs the rest.
  const size_t room = memory->is_host() ? memory->available() / 4 * 3 : os::installed_memory() / 4;
  capacity_ = std::min(
      static_cast<int>(std::clamp<size_t>(room / slice_bytes_, most_slices, most_slices + chunk_depth_)),
      volume.dims.z);
  bytes_ = host_bytes(memory, capacity_ * slice_bytes_);
}

HeldSlices SliceStream::slices(int first, int end) {
  if (end > end_) {
    const int kept = std::max(end_ - first, 0);
    if (kept > 0) std::memmove(bytes_.get(), &bytes_[(first - first_) * slice_bytes_], kept * slice_bytes_);
    const int last_end =
        std::min({((end - 1) / chunk_depth_ + 1) * chunk_depth_, first + capacity_, volume_.dims.z});
    first_ = first;
    end_ = first + kept;
    volume_.read_box(volume_.frame_id(frame_),
                     {{0, 0, end_}, {volume_.dims.x, volume_.dims.y, last_end - end_}},
                     &bytes_[kept * slice_bytes_]);
    end_ = last_end;
  }
  return {{bytes_.get(),
           volume_.type,
           {volume_.dims.x, volume_.dims.y, end_ - first_},
           volume_.slope,
           volume_.intercept},
          first_};
}

}  // namespace isolens
