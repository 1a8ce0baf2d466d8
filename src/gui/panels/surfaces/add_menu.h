// The ways to add a surface, or another volume, from the Isosurface section.
#pragma once

namespace isolens::gui {

struct LevelFindings;
struct Workspace;

/// The width that the row has left for what stands before the menu.
float width_beside_add_menu();

/// `findings` are those of the selected surface's volume, or null. A choice may add or remove surfaces at
/// once.
void draw_add_menu(Workspace& workspace, const LevelFindings* findings);

/// Draws the row of a scene that has no surface.
void offer_first_surface(Workspace& workspace);

}  // namespace isolens::gui
