// Inputs of several files: folders and sequences. Failures throw BadData.
#pragma once

#include <filesystem>

#include "base/progress.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// A DICOM series, slices, or frames.
Volume read_folder(const std::filesystem::path& folder, ReadRequest& request, Progress& progress);

/// The file alone, or the sequence that the request names.
Volume read_file_or_sequence(const std::filesystem::path& file, ReadRequest& request, Progress& progress);

}  // namespace isolens
