#pragma once

#include "io/formats/nrrd/header.h"
#include "io/open/arrays/components.h"

namespace isolens {

/// Tells channels from time steps by the header's "kinds". An axis that comes before x is returned as the
/// components. A later axis of channels is set in `info`.
Components find_nrrd_channels(const NrrdHeader& header, const StoredArray& array, VolumeInfo& info);

}  // namespace isolens
