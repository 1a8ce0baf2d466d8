#pragma once

#include "gui/workspace.h"

namespace isolens::gui {

/// The rows that arrange the slices beside the camera's view, and choose what is drawn over them.
void draw_layout_controls(Workspace& workspace);

}  // namespace isolens::gui
