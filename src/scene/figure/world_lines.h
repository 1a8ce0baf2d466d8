// Fine lines that lie among the surfaces, and so are hidden by them. They are drawn as thin sticks.
#pragma once

#include <glm/mat4x4.hpp>

#include "mesh/world_box.h"
#include "scene/draw_list.h"

namespace isolens {

WorldBox box_of_sources(const Scene& scene);

/// How long a pixel of the first view is in the world, at the point looked at. It changes in steps, so that
/// what is built from it lasts through most pictures of a zoom.
double pixel_length(const Scene& scene);

/// Draws the twelve edges of the unit cube, as that matrix places it in the world.
Draw outline_draw(const Scene& scene, const glm::dmat4& cube_to_world);
Draw box_draw(const Scene& scene);

}  // namespace isolens
