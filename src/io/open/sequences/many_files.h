// Reads a file, a sequence of files or a folder. Failures throw BadData.
#pragma once

#include <filesystem>

#include "base/progress.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// The folder may hold a DICOM series, slices or frames.
Volume read_folder(const std::filesystem::path& folder, ReadRequest& request, Progress& progress);

/// Reads the file alone, or the sequence that the request names.
Volume read_file_or_sequence(const std::filesystem::path& file, ReadRequest& request, Progress& progress);

}  // namespace isolens
