#include "io/decode/geometry.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/bad_data.h"

namespace isolens {

bool is_usable_placement(const glm::dmat4& index_to_world) {
  // This is far beyond any real length in any unit, yet areas and volumes stay finite.
  constexpr double max_length = 1e30;
  // Unit axes that span less volume than this lie in one plane, but for rounding.
  constexpr double least_determinant = 1e-6;
  glm::dmat3 directions(index_to_world);
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = glm::length(directions[axis]);
    const bool is_in_range = spacing > 1 / max_length && spacing < max_length;
    if (!is_in_range) return false;
    directions[axis] /= spacing;
  }
  return std::abs(glm::determinant(directions)) > least_determinant &&
         glm::length(index_to_world[3]) < max_length;
}

glm::dmat4 scaled_world(const glm::dmat4& index_to_world, const glm::dvec3& factors) {
  glm::dmat4 scaled = index_to_world;
  for (int column = 0; column < 4; ++column) scaled[column] *= glm::dvec4(factors, 1);
  return scaled;
}

glm::dmat4 grid_placement(glm::dvec3 spacing, std::vector<std::string>& warnings) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isfinite(spacing[axis]) && spacing[axis] != 0) continue;
    spacing[axis] = 1;
    warnings.push_back(std::string("the header gives no spacing along ") + "xyz"[axis] +
                       ", so it is taken as 1");
  }
  return scaled_world(glm::dmat4(1), spacing);
}

void place_volume(Volume& volume, const glm::dmat4& index_to_world) {
  if (!is_usable_placement(index_to_world)) {
    throw BadData(
        "its geometry is degenerate: the axes must be finite and span a volume, and the origin finite");
  }
  // Adding zero turns each -0 into 0.
  volume.index_to_world = index_to_world + 0.0;
  volume.has_geometry = true;
}

}  // namespace isolens
