#pragma once

#include <string>
#include <string_view>

#include "scene/scene.h"

namespace isolens {

/// The `isolens render` line, quoted for a POSIX shell, that writes exactly this scene's picture to `output`.
/// It names each volume by its absolute path.
std::string render_command_line(const Scene& scene, std::string_view output);

}  // namespace isolens
