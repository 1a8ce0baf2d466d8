// Reads FreeSurfer's MGH volumes, which are called MGZ when they are gzipped.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_mgh(std::string_view head);
Volume read_mgh(Source& source, ReadRequest& request);

}  // namespace isolens
