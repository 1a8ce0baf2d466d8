// Reads DICOM series and multi-frame images, in LPS millimetres.
//
// parse/ reads the attributes of a file. series/ turns files into slices, chooses a series, and puts its
// slices in order. The files here find the files, read the pixels and scale them.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "io/formats/dicom/folders.h"
#include "io/formats/dicom/parse/parser.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// If the file is a single slice, the rest of its series is read too, from its folder and the folders below.
Volume read_dicom(Source& source, ReadRequest& request);

/// Reads one series among these files. Those that are not DICOM are passed over.
Volume read_dicom_files(const std::vector<std::filesystem::path>& paths, ReadRequest& request,
                        Progress& progress);

/// Reads one series among the files in the folder and below it.
/// A folder with no DICOM image in or below it gives nothing.
std::optional<Volume> read_dicom_folder(const std::filesystem::path& folder, ReadRequest& request,
                                        Progress& progress);

}  // namespace isolens
