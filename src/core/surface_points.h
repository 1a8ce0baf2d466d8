#pragma once

#include <span>
#include <vector>

#include "core/scene.h"

namespace isolens {

/// A sample of a surface that needs no mesh: where some evenly spread rows of voxels cross it, within the
/// cuts. It knows nothing of smoothing or hidden pieces. In world coordinates.
std::vector<glm::dvec3> surface_points(const Scene& scene, const Surface& surface);

/// About the middle of their box.
BoundingSphere sphere_around(std::span<const glm::dvec3> points);

/// Pans and zooms so that the visible surfaces and the atoms fill the view from any side.
void frame_surfaces(Scene& scene);

}  // namespace isolens
