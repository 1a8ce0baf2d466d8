// MRC and Chimera's own format describe the directions of a density map's axes alike.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

namespace isolens {

/// Returns the unit vectors of a cell's axes, with a along x and b in the xy plane. Throws BadData unless the
/// angles, which are in degrees, make a cell.
glm::dmat4 cell_directions(glm::dvec3 angles, std::vector<std::string>& warnings);

/// Returns a right-handed rotation, or nothing if the numbers describe none.
std::optional<glm::dmat4> rotation_about(const glm::dvec3& axis, double degrees);

}  // namespace isolens
