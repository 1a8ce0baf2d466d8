// Reads a DICOM segmentation as a label map. Failures throw BadData.
#pragma once

#include "io/formats/dicom/parse/file.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

bool is_dicom_segmentation(const DicomFile& file);

/// A label is its segment's number. Segments that overlap go to further layers, and frames that the file
/// leaves out are empty.
Volume read_dicom_segmentation(const DicomFile& file, ReadRequest& request, Progress& progress);

}  // namespace isolens
