#pragma once

#include "gui/workspace.h"

namespace isolens::gui {

/// Lists the scene's distances and angles, above the buttons of the tools that add them.
void draw_measurements(Workspace& workspace);

}  // namespace isolens::gui
