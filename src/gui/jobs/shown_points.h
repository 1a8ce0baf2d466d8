// Where things are as they are drawn, for fitting the view or the colours to them. These read voxels.
#pragma once

#include <vector>

#include "app/engine.h"

namespace isolens::gui {

/// Whether smoothing or hidden pieces make a visible surface other than the voxels say.
bool needs_meshes_for_points(const Scene& scene);

/// A sample of the visible surfaces that take the colour map, in world coordinates.
std::vector<glm::dvec3> mapped_points(app::Engine& engine, const Scene& scene);

/// A sample of the surfaces that the first view shows, or with none, of its atoms and slice planes. `engine`
/// may be null unless meshes are needed.
std::vector<glm::dvec3> points_in_view(app::Engine* engine, const Scene& scene);

}  // namespace isolens::gui
