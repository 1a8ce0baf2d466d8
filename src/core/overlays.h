// What is drawn over a picture: the gizmo at the bottom left and the scale bar at the bottom right. The right
// edge is left for a colour bar. Sizes are shares of the picture's short side, and the pixels are the same
// on every machine.
#pragma once

#include <vector>

#include "core/patch.h"
#include "core/scene.h"

namespace isolens {

/// None is empty, each is within the picture, and no two overlap.
std::vector<Patch> overlay_patches(const Scene& scene);

}  // namespace isolens
