// What becomes of the open scene when its data changes. These add the window's choices to scene/sources.h.
#pragma once

#include "scene/scene.h"

namespace isolens::gui {

/// Gives the first scene of another volume the earlier one's way of making the picture.
void keep_picture_settings(Scene& scene, const Scene& earlier);

/// Gives a source new data, and changes only what would otherwise lie outside it. It reads no voxels.
void replace_volume(Scene& scene, SourceId source, const std::shared_ptr<const Volume>& fresh);
/// The same for each source that has `stale`.
void replace_volume(Scene& scene, const Volume* stale, const std::shared_ptr<const Volume>& fresh);

/// Swaps in a source's file, read in another way. Whatever has lost its meaning starts afresh: places when
/// the first source's grid has moved, and levels and ranges when the values have. It reads voxels.
void reread_volume(Scene& scene, SourceId source, const std::shared_ptr<const Volume>& volume);

/// Returns a stand-in that has no voxels, and only says how to open the volume again.
std::shared_ptr<const Volume> without_voxels(const Volume& volume);

}  // namespace isolens::gui
