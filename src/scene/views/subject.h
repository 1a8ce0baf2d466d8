// Finds what a view draws, and turns the camera on it. Points are in world coordinates.
#pragma once

#include <span>
#include <vector>

#include "scene/scene.h"

namespace isolens {

/// Points that span the first view's surfaces to within a voxel, found in one pass over the voxels. It knows
/// nothing of smoothing or hidden pieces.
std::vector<glm::dvec3> outline_of_surfaces(const Scene& scene);
/// The vertices of all else that the first view draws, such as atoms and slice planes.
std::vector<glm::dvec3> points_of_other_items(const Scene& scene);

/// Pans and zooms so that the points fill the view from any side. With no points it does nothing. The sphere
/// around them is enlarged by the factor `margin`.
void frame_points(Scene& scene, std::span<const glm::dvec3> points, double margin = 1.05);
/// The same, but it then comes as near as the present direction and the shape of the views allow.
void fill_with_points(Scene& scene, std::span<const glm::dvec3> points);

/// Frames the points with some room around them, from the side at which they hide each other least.
void face_points(Scene& scene, std::span<const glm::dvec3> points, double room);

}  // namespace isolens
