// Reads the 3D grids of XCrySDen's XSF files, in angstroms and with their atoms, and the bands of its BXSF
// files.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_xsf(std::string_view head);
Volume read_xsf(Source& source, ReadRequest& request);

}  // namespace isolens
