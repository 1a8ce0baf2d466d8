#pragma once

#include <vector>

#include "kernels/shared/march/transfer_table.h"
#include "scene/items/volume_rendering.h"
#include "volume/volume.h"

namespace isolens {

/// The values over which the table's bins are spread. A function with no width gets a little.
glm::dvec2 binned_span(const Transfer& transfer);

/// The same, but a function that reaches far beyond the frame's values spends its bins on those alone.
glm::dvec2 binned_span(const Volume& volume, const VolumeRendering& rendering);

/// Returns the bins of a kernels::TransferTable, in linear light.
std::vector<kernels::TransferBin> transfer_bins(const VolumeRendering& rendering, const glm::dvec2& span);

}  // namespace isolens
