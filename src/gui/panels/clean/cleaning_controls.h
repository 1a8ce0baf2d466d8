#pragma once

#include <cstddef>

namespace isolens::gui {

struct Workspace;

/// Draws the rows that smooth a surface and hide some of its pieces.
void draw_cleaning(Workspace& workspace, size_t index);

/// Lassos cut all of the scene.
void draw_lassos(Workspace& workspace);

}  // namespace isolens::gui
