// Orders the DICOM slices that share a place, which become frames.
#pragma once

#include "io/formats/dicom/series/places.h"
#include "io/open/read_request.h"
#include "volume/volume_info.h"

namespace isolens {

/// Puts the slices of each place in the order of their frames, and names the frames that differ in contrast.
/// Any other order that the files suggest is offered as `--frame-order`. All places must have equally many
/// slices. Throws BadData.
void order_dicom_frames(DicomPlaces& places, ReadRequest& request, VolumeInfo& volume);

}  // namespace isolens
