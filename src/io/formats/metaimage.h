// Reads ITK's MetaImage, as a .mha that holds its voxels or a .mhd that lies beside them.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_metaimage(std::string_view head);
Volume read_metaimage(Source& source, ReadRequest& request);

}  // namespace isolens
