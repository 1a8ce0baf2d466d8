// Reads VTK's XML image data from a .vti, a .pvti with its pieces, or a .pvd with its time steps.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_vtk_xml(std::string_view head);
Volume read_vtk_xml(Source& source, ReadRequest& request);

}  // namespace isolens
