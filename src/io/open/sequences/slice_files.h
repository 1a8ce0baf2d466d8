#pragma once

#include <filesystem>
#include <vector>

#include "base/progress.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Whether it is a PNG, or a TIFF that holds one 2D image. Throws BadData.
bool is_slice_file(const std::filesystem::path& path, Progress& progress);

/// Stacks such files in the order given. Throws BadData.
Volume read_slice_files(const std::vector<std::filesystem::path>& files, ReadRequest& request,
                        Progress& progress);

}  // namespace isolens
