#pragma once

namespace isolens::gui {

struct Workspace;

/// Draws the rows that smooth the selected surface and hide some of its pieces.
void draw_cleaning(Workspace& workspace);

}  // namespace isolens::gui
