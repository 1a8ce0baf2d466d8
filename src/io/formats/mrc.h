// Reads MRC and CCP4 maps. World coordinates are angstroms, with cell axis a along x and b in the xy plane.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_mrc(std::string_view head);
Volume read_mrc(Source& source, ReadRequest& request);

}  // namespace isolens
