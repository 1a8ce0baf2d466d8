#pragma once

#include <memory>

#include "io/formats/zarr/array_layout.h"
#include "io/streams/stamped_file.h"

namespace isolens::zarr {

struct PyramidArray {
  ArrayLayout layout;
  /// If its file of metadata has gone, so has the store, whose chunks would otherwise all seem to be empty.
  std::shared_ptr<const StampedFile> metadata;
};

/// Gives the volume its type, and a source that reads the arrays' chunks on demand. The finest comes first.
/// `axes` are those of the arrays in the volume's order: x, y and z, and then those that count frames,
/// fastest first. Any others must be 1 long. It reads nothing now, but for the range of a small array of
/// 64-bit integers. Throws BadData.
void attach_arrays(const std::shared_ptr<const Store>& store, const std::vector<PyramidArray>& arrays,
                   std::vector<size_t> axes, Volume& volume, const Progress& progress);

}  // namespace isolens::zarr
