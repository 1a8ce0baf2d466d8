#pragma once

#include <cstddef>

namespace isolens::gui {

struct Workspace;

/// Draws the controls of the colouring that a surface takes: the scene's, or its own.
void draw_colouring(Workspace& workspace, size_t surface);

}  // namespace isolens::gui
