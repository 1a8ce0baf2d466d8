#pragma once

#include "io/formats/nrrd/header.h"
#include "io/open/read_request.h"
#include "volume/volume_info.h"

namespace isolens {

/// Reads the list of segments of 3D Slicer's .seg.nrrd, if the header has one. Call it once the component has
/// been chosen. `layers` is the number of frames before that.
void read_nrrd_segments(const NrrdHeader& header, int layers, const ReadRequest& request, VolumeInfo& volume);

}  // namespace isolens
