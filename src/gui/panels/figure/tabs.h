// The three tabs of the Figure section.
#pragma once

#include <cstddef>

namespace isolens::gui {

struct Workspace;

void draw_text_tab(Workspace& workspace);
/// `selected` is the view whose settings are shown.
void draw_views_tab(Workspace& workspace, size_t& selected);
void draw_movie_tab(Workspace& workspace);

}  // namespace isolens::gui
