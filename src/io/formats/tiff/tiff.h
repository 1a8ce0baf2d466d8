// Reads TIFF and BigTIFF stacks, with ImageJ's, OME's and tifffile's descriptions of their axes.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_tiff(std::string_view head);
Volume read_tiff(Source& source, ReadRequest& request);

}  // namespace isolens
