#pragma once

#include <string>

namespace isolens::gui {

struct Workspace;

/// A bar over the picture, `depth` below its top, or in its middle while there is none. It keeps the window
/// redrawing. Returns whether its Cancel was clicked.
bool progress_card(Workspace& workspace, const char* id, const std::string& title, double fraction,
                   float depth);

}  // namespace isolens::gui
