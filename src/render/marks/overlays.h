// What is drawn over a picture: the ruler, the colour bar at the right, the gizmo at the bottom left and the
// scale bar at the bottom right. Sizes are shares of the picture's short side, and the pixels are the same on
// every machine.
#pragma once

#include <vector>

#include "render/marks/sprite.h"
#include "scene/scene.h"

namespace isolens {

/// From the lowest up. None is empty, and each is within `view_rect`.
std::vector<Sprite> overlay_sprites(const Scene& scene);
/// For each mark in that order, a scene that has it alone and nothing that it does not depend on.
std::vector<Scene> separate_marks(const Scene& scene);

}  // namespace isolens
