// Reads NRRD, with its voxels attached or in other files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_nrrd(std::string_view head);
Volume read_nrrd(Source& source, ReadRequest& request);

/// Reads only the header, and returns the names of the files that hold its voxels. Throws BadData.
std::vector<std::string> nrrd_data_files(Source& source);

}  // namespace isolens
