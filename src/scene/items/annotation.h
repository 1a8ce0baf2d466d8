#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "scene/items/item.h"

namespace isolens {

/// A text in the picture, which a line may pin to a point of the world.
struct Annotation : Item {
  std::string text;
  std::optional<glm::dvec3> point;
  /// This is its middle in shares of the picture, from the top left corner or else from that point.
  std::optional<glm::dvec2> place;

  static constexpr ItemKind kind{.list = "annotations", .is_repeated = true};
  static std::vector<SceneField> fields();
  /// It is one of the figure's graphics instead.
  static void add_draws(const Scene& /*scene*/, size_t /*index*/, DrawList& /*list*/) {}
  bool operator==(const Annotation&) const = default;
};

}  // namespace isolens
