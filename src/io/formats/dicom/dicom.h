// DICOM series and multi-frame images, in LPS millimetres.
#pragma once

#include <filesystem>
#include <vector>

#include "io/formats/dicom/file.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// The index of a disc, which is named DICOMDIR.
bool is_dicom_directory(const std::filesystem::path& path);

/// A single slice brings the others of its series, from the same folder.
Volume read_dicom(Source& source, ReadRequest& request);

/// One series among these files. Those that are not DICOM are passed over.
Volume read_dicom_files(const std::vector<std::filesystem::path>& paths, ReadRequest& request,
                        Progress& progress);

}  // namespace isolens
