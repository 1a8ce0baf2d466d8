// Berkeley's Electron Microscopy Dataset, which tomviz, ncempy, HyperSpy and py4DSTEM write, keeps the
// coordinates of each axis in a dataset beside the values.
#pragma once

#include <optional>
#include <vector>

#include "io/formats/hdf5/file.h"

namespace isolens {

/// Returns one for each axis of the dataset, fastest first, or nothing if it is not part of an EMD group.
std::optional<std::vector<Hdf5Dimension>> read_emd_dimensions(const Hdf5File& file, const Hdf5Entry& entry);

}  // namespace isolens
