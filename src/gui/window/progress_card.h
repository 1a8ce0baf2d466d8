#pragma once

#include <string>

namespace isolens::gui {

struct Workspace;

/// Draws a bar across the current ImGui window, and keeps frames coming so that it moves.
void progress_bar(Workspace& workspace, double fraction);

/// Draws a card over the picture, `depth` below its top, or in its middle while there is none. Returns
/// whether its Cancel was clicked.
bool progress_card(Workspace& workspace, const char* id, const std::string& title, double fraction,
                   float depth);

}  // namespace isolens::gui
