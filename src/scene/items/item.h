// What every kind of item has. A kind is a struct that derives from Item and declares:
//
//   static constexpr ItemKind kind;             its names
//   static std::vector<SceneField> fields();    its settings, which become flags, scene keys and help
//   static void add_draws(const Scene&, size_t index, DrawList&);    what the item at `index` draws
//   bool operator==(const Kind&) const;
//
// If it has a member `source`, it leaves the scene with that source. If it has `visible` and `opacity`, a
// translucent one makes the picture keep several layers. ruler.h is the smallest example.
#pragma once

#include <string>
#include <string_view>

#include "scene/ids.h"

namespace isolens {

struct DrawList;
struct Scene;
struct SceneField;

struct Item {
  ItemId id = ItemId::none;
  /// Empty until the user gives it one.
  std::string name;

  bool operator==(const Item&) const = default;
};

struct ItemKind {
  /// The key under which a scene file lists the items of this kind.
  std::string_view list;
  /// Every scene has one from the start, which can be hidden but not removed.
  bool is_built_in = false;
  /// A scene cannot hold a second one.
  bool is_single = false;
  /// Its flags are given once for all items or once for each, and the one that is required makes them.
  bool is_repeated = false;
};

}  // namespace isolens
