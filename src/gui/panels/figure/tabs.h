// The three tabs of the Figure section.
#pragma once

namespace isolens::gui {

struct Workspace;

void draw_text_tab(Workspace& workspace);
void draw_views_tab(Workspace& workspace);
void draw_movie_tab(Workspace& workspace);

/// Gives each volume a view.
void show_side_by_side(Workspace& workspace);

}  // namespace isolens::gui
