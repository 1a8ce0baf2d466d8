// Reflections with phases open as their maps, which gemmi works out for the whole cell.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

inline bool is_mtz(std::string_view head) { return head.starts_with("MTZ "); }

Volume read_mtz(Source& source, ReadRequest& request);

}  // namespace isolens
