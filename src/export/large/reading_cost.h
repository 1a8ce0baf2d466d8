#pragma once

#include "scene/scene.h"

namespace isolens {

/// Returns how many GiB of voxels the scene's meshes come from, if that is so much that a user should hear of
/// it first, and otherwise zero.
size_t daunting_gibibytes(const Scene& scene);

}  // namespace isolens
