#include "io/open/arrays/open_array.h"

#include "io/open/arrays/large_volume.h"
#include "io/sources/file_array.h"

namespace isolens {

void open_array(const StoredArray& array, Source& source, ReadRequest& request, Volume& volume) {
  const size_t size = checked_size(array);
  source.require(size, "the voxels");
  if (source.is_plain_file() && should_stay_in_file(array, request)) {
    const FilePart whole{request.stamp(source.path()), source.position()};
    source.skip_voxels(size, volume.warnings);
    attach_file_array(array, {whole}, volume, source.progress());
  } else if (!describe_only(array, request, volume)) {
    require_memory(size);
    adopt_array(array, source.read_voxels(size, volume.warnings), volume, source.progress());
  }
}

bool should_stay_in_file(const StoredArray& array, const ReadRequest& request) {
  VolumeInfo grid;
  set_grid(array, grid);
  const Loading& loading = request.loading();
  const bool is_large_series = grid.frames > 1 && checked_size(array) > loading.most_loaded_bytes;
  const bool is_large = is_large_frame(frame_bytes_of(array), Chunking::none, request);
  return (is_large_series || is_large || loading.describes_only) && has_separable_frames(array);
}

bool describe_only(const StoredArray& array, const ReadRequest& request, Volume& volume) {
  const std::optional<ScalarType> type = scalar_type_of(array.element);
  if (!request.loading().describes_only || !type) return false;
  set_grid(array, volume);
  volume.type = *type;
  return true;
}

}  // namespace isolens
