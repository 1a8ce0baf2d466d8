// Reads NRRD, with its voxels attached or in other files.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_nrrd(std::string_view head);
Volume read_nrrd(Source& source, ReadRequest& request);

}  // namespace isolens
