// Reads the dimension scales of a dataset, which are NetCDF-4's dimensions and coordinate variables.
#pragma once

#include <hdf5.h>

#include <vector>

#include "io/formats/hdf5/protocol.h"

namespace isolens {

bool has_dimension_scales(hid_t dataset);

/// Returns one for each axis, slowest first. That of an axis with no scale is empty. Throws BadData.
std::vector<Hdf5Dimension> read_dimensions(hid_t dataset, const Hdf5Dataset& described);

}  // namespace isolens
