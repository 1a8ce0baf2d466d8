// Finds where things are as they are drawn, to fit the view or the colours to them. These read voxels, and
// their points are in world coordinates.
#pragma once

#include <vector>

#include "app/engine.h"

namespace isolens::app {

/// Whether smoothing or hidden pieces make a visible surface other than the voxels say.
bool needs_meshes_for_points(const Scene& scene);

/// A sample of the visible surfaces that take the colour map.
std::vector<glm::dvec3> mapped_points(Engine& engine, const Scene& scene);

/// Points that span all that the first view draws. With no engine, they are found from the voxels alone.
std::vector<glm::dvec3> points_in_view(Engine* engine, const Scene& scene);

/// Fills the first view with what it draws. A zoom or a pan among `settings` then counts from that view.
void fit_view(Engine& engine, Scene& scene, const SceneSettings& settings);

}  // namespace isolens::app
