#pragma once

#include "scene/scene.h"

namespace isolens::gui {

/// Throws UsageError for a scene that the window cannot show, such as one that refers to a missing volume.
void check_scene(const Scene& scene);

}  // namespace isolens::gui
