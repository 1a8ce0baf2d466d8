#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "scene/items/item.h"

namespace isolens {

/// The distance between two points in world coordinates, drawn over the 3D view alone, as in release 0.1.
struct Ruler : Item {
  glm::dvec3 from{0}, to{0};

  static constexpr ItemKind kind{.list = "rulers"};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);
  bool operator==(const Ruler&) const = default;
};

}  // namespace isolens
