// Every reader places its volume in the world with these.
#pragma once

#include <array>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// A usable placement is finite, and its axes span a volume.
bool is_usable_placement(const glm::dmat4& index_to_world);

/// Scales world coordinates. Factors of -1 turn one anatomical convention into another.
glm::dmat4 scaled_world(const glm::dmat4& index_to_world, const glm::dvec3& factors);

/// A spacing that is zero or not finite becomes 1, with a warning.
glm::dmat4 grid_placement(glm::dvec3 spacing, std::vector<std::string>& warnings);

/// Throws BadData unless the placement is usable.
void place_volume(Volume& volume, const glm::dmat4& index_to_world);

/// Whether there are two numbers at least, and they are finite and all rise or all fall.
bool is_monotonic(const std::vector<double>& coordinates);

/// Places a grid by the world coordinates of its voxels along x, y and z. An axis counts as even if none is
/// further from its even place than `tolerance` steps, or than a float would round it. Throws BadData.
void place_rectilinear(Volume& volume, const std::array<std::vector<double>, 3>& coordinates,
                       double tolerance);

}  // namespace isolens
