#pragma once

#include <optional>
#include <vector>

#include "scene/items/item.h"

namespace isolens {

struct SceneSource;

/// The atoms that a source lists, as balls and sticks.
struct Model : Item {
  /// A density and its potential list the same atoms, so with none the first source that has any speaks for
  /// all.
  std::optional<SourceId> source;
  bool visible = false;

  static constexpr ItemKind kind{.list = "models", .is_built_in = true};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);
  bool operator==(const Model&) const = default;
};

/// The source whose atoms the model shows. Null when there are none to show.
const SceneSource* atoms_source(const Scene& scene, const Model& model);

}  // namespace isolens
