#pragma once

#include <span>

#include "gui/workspace.h"

namespace isolens::gui {

/// Marks points that a tool has picked and not yet used, in the first view and on the slices that hold them.
void draw_point_marks(const Workspace& workspace, std::span<const glm::dvec3> points, bool are_joined);

}  // namespace isolens::gui
