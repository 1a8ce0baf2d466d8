// Reads a dataset of an HDF5 file, or of a format that is built on HDF5, such as NetCDF-4, MINC 2, EMD or
// VTKHDF.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_hdf5(std::string_view head);
Volume read_hdf5(Source& source, ReadRequest& request);

}  // namespace isolens
