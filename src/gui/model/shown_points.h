// Where the surfaces are as they are drawn, for filling the view with them.
#pragma once

#include <vector>

#include "pipeline/pipeline.h"

namespace isolens::gui {

/// Whether smoothing or hidden pieces make a visible surface other than the voxels say.
bool needs_meshes_to_frame(const Scene& scene);

/// A sample of the visible surfaces in world coordinates. Those that need it are taken from their meshes.
std::vector<glm::dvec3> shown_points(Pipeline& pipeline, const Scene& scene);

}  // namespace isolens::gui
