#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace isolens {

/// The axis that a direction most nearly follows. Of equals, it is the first.
inline int main_axis_of(const glm::dvec3& direction) {
  const glm::dvec3 sizes = glm::abs(direction);
  return sizes.z > std::max(sizes.x, sizes.y) ? 2 : static_cast<int>(sizes.y > sizes.x);
}

}  // namespace isolens
