#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/fields/field.h"
#include "scene/items/item.h"

namespace isolens {

/// What a keyframe says of one setting of one item or view.
struct KeyedValue {
  /// This is the name of one of `tracks()`.
  std::string_view track;
  /// An item goes by its id once `bind_keyframes` has run. Until then, and for a view, the index counts.
  ItemId item = ItemId::none;
  size_t index = 0;
  FieldValue value;

  bool operator==(const KeyedValue&) const = default;
};

/// The values that some settings have at one moment of a movie.
struct Keyframe : Item {
  static constexpr double latest = 3600;

  double seconds = 0;
  std::vector<KeyedValue> values;

  static constexpr ItemKind kind{.list = "keyframes", .is_repeated = true};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& /*scene*/, size_t /*index*/, DrawList& /*list*/) {}
  bool operator==(const Keyframe&) const = default;
};

/// Rewrites the values in a keyframe's text for which `change(name, value)` gives another text.
std::string with_keyed_values(const std::string& text,
                              const std::function<std::string(std::string_view, const std::string&)>& change);

}  // namespace isolens
