// Reads NIfTI-1, NIfTI-2 and their ancestor Analyze 7.5, as one file or as a pair of .hdr and .img.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_nifti(std::string_view head);
Volume read_nifti(Source& source, ReadRequest& request);

/// Finds the .hdr beside an .img, whose own content says nothing of its format.
std::optional<std::filesystem::path> header_of_pair(const std::filesystem::path& path);

}  // namespace isolens
