#pragma once

#include <span>
#include <vector>

#include "scene/scene.h"

namespace isolens {

/// A sample of a surface that needs no mesh: where some evenly spread rows of voxels cross it, within the
/// cuts. It knows nothing of smoothing or hidden pieces. The points are in world coordinates.
std::vector<glm::dvec3> surface_points(const Scene& scene, const Surface& surface);

/// The sphere that holds the points and is centred on their bounding box.
BoundingSphere sphere_around(std::span<const glm::dvec3> points);

/// A molecule's box is mostly vacuum. This zoom leaves room about its atoms and surfaces for other levels.
double zoom_for_molecule(const Scene& scene);

}  // namespace isolens
