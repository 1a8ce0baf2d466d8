// Edits that need voxels or meshes. The window's thread never waits for a disk, so such an edit may be worked
// out on the render thread, and land some frames later. One that fails changes nothing, and leaves a notice.
// One that lands at once may move the scene's items, so keep no reference to an item across these calls.
#pragma once

#include <functional>
#include <memory>

#include "app/engine.h"
#include "gui/jobs/jobs.h"

namespace isolens::gui {

/// Runs `work` on the render thread, and what it returns on the window's.
void ask_engine(Workspace& workspace, std::function<LateEdit(app::Engine&)> work);
/// The same for work that only reads the scene's voxels. It is done at once if they are all in memory.
void ask_voxels(Workspace& workspace, std::function<LateEdit()> work);

struct VoxelEdit {
  /// This may run on any thread. It runs again if the user has changed the scene meanwhile.
  std::function<void(Scene&)> change;
  /// A volume that `change` brings into the scene.
  std::shared_ptr<const Volume> new_volume;
  /// This runs on the window's thread once the change has landed.
  std::function<void(Workspace&, const Scene& before)> then;
};

/// Changes the scene in a way that reads voxels, as one step to undo.
void edit_with_voxels(Workspace& workspace, const VoxelEdit& edit);

/// Gives the scene `colouring`, with the range of the values on what is shown.
void colour_to_fit(Workspace& workspace, const Colouring& colouring);

/// Applies the edits that are ready, in the order in which they were asked for. Call this on each frame.
void take_late_edits(Workspace& workspace);

}  // namespace isolens::gui
