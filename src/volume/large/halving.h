#pragma once

#include "volume/volume.h"

namespace isolens {

/// Makes each voxel of `to` from those of `from` that it covers: their mean, or with labels the most
/// frequent, where any label wins a tie with the background. `shift` is 1 along the axes that are halved.
/// Both have one frame.
void halve(const Volume& from, const glm::ivec3& shift, bool holds_labels, std::byte* to);

}  // namespace isolens
