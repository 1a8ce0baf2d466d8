#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "scene/items/item.h"

namespace isolens {

/// A distance or an angle. It is drawn over the 3D view, and over each slice that holds all of its points.
struct Measurement : Item {
  /// Two points in world coordinates give a distance, and three the angle at the second.
  std::vector<glm::dvec3> points;

  bool is_angle() const { return points.size() == 3; }
  /// It is in world units, or in degrees.
  double value() const;

  static constexpr ItemKind kind{.list = "measurements", .is_repeated = true};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);

  bool operator==(const Measurement&) const = default;
};

}  // namespace isolens
