#include "io/sources/load_all.h"

#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/stored_array.h"

namespace isolens {

void load_all_frames(Volume& volume, const Progress& progress) {
  const size_t frame_size = volume.bytes_per_frame();
  require_memory(frame_size * volume.frames);
  auto bytes = os::allocate_large(frame_size * volume.frames);
  for (int frame = 0; frame < volume.frames; ++frame) {
    progress.check();
    volume.voxel_source()->read(volume.frame_id(frame), {.dims = volume.dims}, &bytes[frame * frame_size],
                                progress);
  }
  volume.coarser_resolutions.clear();
  volume.set_voxels(std::move(bytes));
}

}  // namespace isolens
