#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "scene/items/item.h"

namespace isolens {

/// A scene's items, in one list for each kind.
template <class... Kinds>
class ItemLists {
 public:
  ItemLists() { ((Kinds::kind.is_built_in ? void(add(Kinds{})) : void()), ...); }

  template <class Kind>
  std::vector<Kind>& of() {
    return std::get<std::vector<Kind>>(lists_);
  }
  template <class Kind>
  const std::vector<Kind>& of() const {
    return std::get<std::vector<Kind>>(lists_);
  }

  /// Calls `visit` with the list of each kind in turn.
  template <class Visit>
  void for_each_list(Visit visit) {
    (visit(of<Kinds>()), ...);
  }
  template <class Visit>
  void for_each_list(Visit visit) const {
    (visit(of<Kinds>()), ...);
  }

  /// Null when no item of that kind has the id.
  template <class Kind>
  Kind* find(ItemId id) {
    const auto found = std::ranges::find(of<Kind>(), id, &Item::id);
    return found == of<Kind>().end() ? nullptr : &*found;
  }

  /// Appends the item with a new id. This looks at every item, so append many to their list and then call
  /// `assign_ids` once.
  template <class Kind>
  Kind& add(Kind item) {
    item.id = ItemId{greatest_id() + 1};
    return of<Kind>().emplace_back(std::move(item));
  }

  /// Gives a new id to each item that has none, or has that of an earlier one.
  void assign_ids() {
    uint32_t last = greatest_id();
    std::unordered_set<ItemId> taken{ItemId::none};
    for_each_list([&](auto& list) {
      for (Item& item : list) {
        if (!taken.insert(item.id).second) item.id = ItemId{++last};
      }
    });
  }

  bool operator==(const ItemLists&) const = default;

 private:
  uint32_t greatest_id() const {
    ItemId greatest = ItemId::none;
    for_each_list([&](const auto& list) {
      for (const Item& item : list) greatest = std::max(greatest, item.id);
    });
    return static_cast<uint32_t>(greatest);
  }

  std::tuple<std::vector<Kinds>...> lists_;
};

}  // namespace isolens
