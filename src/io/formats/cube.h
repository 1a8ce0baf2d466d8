// Reads Gaussian cube files, in angstroms, with their atoms.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_cube(std::string_view head);
Volume read_cube(Source& source, ReadRequest& request);

}  // namespace isolens
