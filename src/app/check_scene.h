#pragma once

#include "scene/scene.h"

namespace isolens::app {

/// Call this on a scene whose members a caller has changed directly. It gives ids to the new items, and takes
/// the removed ones off the views' lists of hidden items. It throws UsageError if the scene cannot be drawn,
/// as when it refers to a source or a frame that is not there. It reads no voxels.
void check_scene(Scene& scene);

}  // namespace isolens::app
