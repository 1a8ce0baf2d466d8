#pragma once

#include "gui/jobs/loading/volume_loader.h"

namespace isolens::gui {

struct Session;
struct Workspace;

/// Neither does anything in the middle of a drag.
void undo(Workspace& workspace);
void redo(Workspace& workspace);
/// Finishes a step that had to wait until its volume was read again.
void resume_undo(Workspace& workspace, const VolumeLoader::Outcome& outcome);

/// Call this on each frame, once the panels have had their turn.
void record_edits(Session& session, double now);

}  // namespace isolens::gui
