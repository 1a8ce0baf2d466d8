#pragma once

#include "kernels/surface_options.h"
#include "scene/scene.h"

namespace isolens {

/// What marching cubes needs to know of a surface, in the voxel coordinates of its source.
kernels::SurfaceOptions surface_options(const Scene& scene, const Surface& surface);

}  // namespace isolens
