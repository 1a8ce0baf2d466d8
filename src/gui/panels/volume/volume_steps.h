// The rows of the Volume section that make another volume of what was read.
#pragma once

#include <optional>

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

/// Draws those that suit the source. Returns the options to read it with, if one of them asks for that.
std::optional<ReadOptions> draw_volume_steps(Workspace& workspace, const SceneSource& source);

}  // namespace isolens::gui
