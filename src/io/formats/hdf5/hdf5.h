// Datasets of HDF5 files, NetCDF-4 and VTKHDF among them. The library runs in a helper program.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_hdf5(std::string_view head);
Volume read_hdf5(Source& source, ReadRequest& request);

}  // namespace isolens
