// A double click gives one view the whole picture, and another brings back the layout that it left.
#pragma once

#include "gui/workspace.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {

void toggle_maximised_slice(Workspace& workspace, const SliceView& view);

/// Does nothing if there are no slices to hide or to bring back.
void toggle_maximised_camera(Workspace& workspace);

/// Whether a double click on the 3D view does that wherever it falls. Otherwise it does so only on the
/// background.
bool double_click_maximises(const Workspace& workspace);

}  // namespace isolens::gui
