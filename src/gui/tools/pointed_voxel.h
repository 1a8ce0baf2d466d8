#pragma once

#include "scene/scene.h"

namespace isolens::gui {

/// The voxel to read out for a point of a surface, at `position` in the voxels of one of the scene's sources.
/// A label's surface lies halfway to its neighbours, so a voxel of a label that is shown wins over the
/// nearest.
glm::ivec3 voxel_under_surface(const Scene& scene, SourceId source, int frame, const glm::dvec3& position);

}  // namespace isolens::gui
