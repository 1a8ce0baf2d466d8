// Reads ITK's MetaImage, as a .mha that holds its voxels or a .mhd that lies beside them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_metaimage(std::string_view head);
Volume read_metaimage(Source& source, ReadRequest& request);

/// Reads only the header, and returns the names of the files that hold its voxels. Throws BadData.
std::vector<std::string> metaimage_data_files(Source& source);

}  // namespace isolens
