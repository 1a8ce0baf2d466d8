// What the window does to the slices as a whole.
#pragma once

#include "scene/scene.h"

namespace isolens::gui {

/// The cursor keeps its place in the world. It reads voxels.
void slice_instead(Scene& scene, SourceId source);

/// Moves the cursor to a point of the world, if any slices are shown.
void slice_through(Scene& scene, const glm::dvec3& point);

/// Moves the cursor to the heat map's strongest voxel, unless it is on a coloured one. It reads voxels.
void slice_through_heat(Scene& scene, const HeatMap& heat);

}  // namespace isolens::gui
