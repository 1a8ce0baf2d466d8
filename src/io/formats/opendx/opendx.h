// Reads OpenDX's regular grids, as APBS, VMD and GridDataFormats write them.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_opendx(std::string_view head);
Volume read_opendx(Source& source, ReadRequest& request);

}  // namespace isolens
