#pragma once

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <span>

namespace isolens {

/// A box whose sides run along the axes. It starts out empty.
struct WorldBox {
  glm::dvec3 low{HUGE_VAL}, high{-HUGE_VAL};

  static WorldBox around(std::span<const glm::dvec3> points) {
    WorldBox box;
    for (const glm::dvec3& point : points) box.add(point);
    return box;
  }

  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
};

}  // namespace isolens
