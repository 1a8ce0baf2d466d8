// An uncompressed array can stay in its files, and be read a box at a time.
#pragma once

#include <memory>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/streams/stamped_file.h"

namespace isolens {

/// Says where one stretch of an array's bytes starts. All parts of an array are equally long.
struct FilePart {
  std::shared_ptr<const StampedFile> file;
  uint64_t offset = 0;
};

/// Whether one frame can be read without going through much more than its own bytes. That is not so when the
/// values of many frames alternate voxel by voxel.
bool has_separable_frames(const StoredArray& array);

/// Sets the volume's dims, frames and type, and gives it a source that reads the parts on demand. It reads
/// nothing now, unless the array has 64-bit integers, whose range it must know. Throws BadData.
void attach_file_array(const StoredArray& array, std::vector<FilePart> parts, Volume& volume,
                       Progress& progress);

}  // namespace isolens
