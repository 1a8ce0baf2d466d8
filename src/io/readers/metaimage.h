// ITK's MetaImage: .mha with its voxels, or .mhd beside them.
#pragma once

#include <string_view>

#include "core/volume.h"
#include "io/read_request.h"
#include "io/streams/source.h"

namespace isolens {

bool is_metaimage(std::string_view head);
Volume read_metaimage(Source& source, ReadRequest& request);

}  // namespace isolens
