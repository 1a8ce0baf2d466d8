#pragma once

#include <vector>

#include "scene/items/item.h"
#include "volume/sources/lasso_source.h"

namespace isolens {

/// A region that is cut out of every surface, label map and volume rendering. Slices still show it.
struct Lasso : Item {
  LassoShape shape;

  static constexpr ItemKind kind{.list = "lassos", .is_repeated = true};
  static std::vector<SceneField> fields();
  /// It draws nothing itself.
  static void add_draws(const Scene& /*scene*/, size_t /*index*/, DrawList& /*list*/) {}

  bool operator==(const Lasso&) const = default;
};

}  // namespace isolens
