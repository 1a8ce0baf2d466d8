// What becomes of the open scene when its data changes.
#pragma once

#include "scene/scene.h"

namespace isolens::gui {

/// Makes the scene for another volume. How the picture is made stays; what belongs to the data starts afresh.
Scene scene_for(std::shared_ptr<const Volume> volume, const Scene& earlier);

/// Puts `fresh` in the place of `stale`, and changes only what would otherwise lie outside it.
void replace_volume(Scene& scene, const Volume* stale, const std::shared_ptr<const Volume>& fresh);

/// Swaps in the first volume's file, read in another way. Whatever has lost its meaning starts afresh: places
/// when the grid has moved, and levels and ranges when they lie outside the data.
Scene scene_reread(const std::shared_ptr<const Volume>& volume, Scene scene);

/// Whether a file or a sample gives each of its volumes, so that the scene can be stored and opened again.
bool can_be_stored(const Scene& scene);

/// Returns a stand-in that has no voxels, and only says how to open the volume again.
std::shared_ptr<const Volume> without_voxels(const Volume& volume);

}  // namespace isolens::gui
