// What becomes of the open scene when its data changes.
#pragma once

#include "scene/scene.h"

namespace isolens::gui {

/// For another volume. How the picture is made outlasts a volume; what belongs to the data starts afresh.
Scene scene_for(std::shared_ptr<const Volume> volume, const Scene& earlier);

/// Puts `fresh` in the place of `stale`, and changes only what would otherwise lie outside it.
void replace_volume(Scene& scene, const Volume* stale, const std::shared_ptr<const Volume>& fresh);

/// The first volume's file, read in another way. Whatever has lost its meaning starts afresh: places when the
/// grid has moved, and levels and ranges when they lie outside the data.
Scene scene_reread(const std::shared_ptr<const Volume>& volume, Scene scene);

/// What opens a volume again, with no voxels.
std::shared_ptr<const Volume> without_voxels(const Volume& volume);

}  // namespace isolens::gui
