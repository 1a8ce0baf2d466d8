#pragma once

#include <memory>

#include "io/formats/zarr/array_layout.h"
#include "io/streams/stamped_file.h"

namespace isolens::zarr {

/// Gives the volume its type, and a source that reads the array's chunks on demand. `axes` are those of the array in
/// the volume's order: x, y and z, and then those that count frames, fastest first. Any others must be 1 long.
/// It reads nothing now, unless the array has 64-bit integers, whose range it must know. Throws BadData.
void attach_array(const Store& store, const ArrayLayout& layout, std::vector<size_t> axes, std::shared_ptr<const StampedFile> metadata, Volume& volume, const Progress& progress);

}  // namespace isolens::zarr
