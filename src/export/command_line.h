#pragma once

#include <string>
#include <string_view>

#include "scene/scene.h"

namespace isolens {

/// Flags reach every surface, but only the first view and the first item of any other kind.
bool fits_command_line(const Scene& scene);

/// The `isolens render` line, quoted for the system's shell, that writes exactly this scene's picture to
/// `output`. It names each volume by its absolute path. Throws UsageError unless the scene fits a command
/// line.
std::string render_command_line(const Scene& scene, std::string_view output);

}  // namespace isolens
