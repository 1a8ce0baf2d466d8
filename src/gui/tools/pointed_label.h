#pragma once

#include "gui/picture/views.h"
#include "scene/labels/label_maps.h"

namespace isolens::gui {

/// Finds the label at a point of a view. In 3D, `picked` is the nearest point that is drawn there, and a
/// label may lie behind that if it is translucent. It never waits for voxels.
std::optional<SceneLabel> pointed_label(const PointedView& view, const glm::dvec3& picked);

}  // namespace isolens::gui
