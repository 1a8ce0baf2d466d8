#pragma once

#include <filesystem>
#include <vector>

#include "io/readers/nrrd_header.h"

namespace isolens {

/// The files that the "data file" field names, in order: one, a numbered series, or a list.
std::vector<std::filesystem::path> nrrd_data_files(const NrrdHeader& header,
                                                   const std::vector<uint64_t>& sizes,
                                                   const std::filesystem::path& header_path);

}  // namespace isolens
