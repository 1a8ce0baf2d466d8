#pragma once

#include <string>

namespace isolens::gui {

struct Workspace;

/// Across the present window. It keeps the window redrawing.
void progress_bar(Workspace& workspace, double fraction);

/// A bar over the picture, `depth` below its top, or in its middle while there is none. Returns whether its
/// Cancel was clicked.
bool progress_card(Workspace& workspace, const char* id, const std::string& title, double fraction,
                   float depth);

}  // namespace isolens::gui
