#pragma once

#include <vector>

#include "render/marks/sprite.h"
#include "scene/scene.h"

namespace isolens {

/// The text over the slice views: their names, the letters of their sides, the window and the zoom.
std::vector<Sprite> slice_labels(const Scene& scene);

/// What the slices lie on.
Colour slice_ground(const Scene& scene);

}  // namespace isolens
