// Where the surfaces are as they are drawn, for fitting the view or the colours to them.
#pragma once

#include <vector>

#include "render/pipeline.h"

namespace isolens::gui {

/// Whether smoothing or hidden pieces make a visible surface other than the voxels say.
bool needs_meshes_for_points(const Scene& scene);

/// A sample of the visible surfaces in world coordinates. Those that need it are taken from their meshes.
std::vector<glm::dvec3> shown_points(Pipeline& pipeline, const Scene& scene, bool only_mapped = false);

}  // namespace isolens::gui
