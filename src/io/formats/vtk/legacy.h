// Reads structured points in VTK's legacy format, as text or binary.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_vtk_legacy(std::string_view head);
Volume read_vtk_legacy(Source& source, ReadRequest& request);

}  // namespace isolens
