// A series may hold several passes of the scanner: slabs that overlap, phases of contrast at positions of
// their own, or a last volume that was stopped early.
#pragma once

#include <string>
#include <vector>

#include "io/formats/dicom/series/places.h"
#include "io/open/read_request.h"

namespace isolens {

/// Returns places that have equally many slices each. If the passes can be read in more than one way, it
/// warns and offers them as `--acquisition`. `named` is the file that the user opened, or null. Throws
/// BadData.
DicomPlaces choose_dicom_passes(DicomPlaces places, const DicomAxis& axis, const DicomFile* named,
                                ReadRequest& request, std::vector<std::string>& warnings);

}  // namespace isolens
