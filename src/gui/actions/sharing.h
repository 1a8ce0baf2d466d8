// The one-step ways to take a view out of the window.
#pragma once

#include <string_view>

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

void save_screenshot(Workspace& workspace);
/// Puts the `isolens render` line for `scene` on the clipboard. Each of `more_flags` follows a space.
/// Where no line can state the scene, a notice says what to do instead.
void copy_as_command(Workspace& workspace, const Scene& scene, std::string_view more_flags = {});

}  // namespace isolens::gui
