// Edits that need an answer from the render thread first.
#pragma once

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

/// Gives the scene `colouring`, with the range of the values on what is shown.
void colour_to_fit(Workspace& workspace, const Colouring& colouring);

/// Applies the edit in `Jobs::late_edit` if it is ready. Call this on each frame.
void take_late_edit(Workspace& workspace);

}  // namespace isolens::gui
