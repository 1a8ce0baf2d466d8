#pragma once

namespace isolens::gui {

struct Workspace;

/// Draws the number of layers, and the compositor that blends them.
void draw_layer_controls(Workspace& workspace);

}  // namespace isolens::gui
