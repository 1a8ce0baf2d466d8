// An Analyze header has no orientation, so SPM places the image in one of two ways. Both lead to RAS
// millimetres.
#pragma once

#include <filesystem>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/formats/nifti/header.h"

namespace isolens {

/// Reads the .mat file that lies beside an image. One that cannot be used gives a warning and no placement.
std::optional<glm::dmat4> spm_matrix_placement(const std::filesystem::path& mat_file, Progress& progress,
                                               std::vector<std::string>& warnings);

/// Returns nothing unless the header names the voxel that lies at the origin. `grid` holds the spacing.
std::optional<glm::dmat4> spm_origin_placement(const NiftiHeader& header, const glm::dmat4& grid);

}  // namespace isolens
