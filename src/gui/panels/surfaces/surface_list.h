#pragma once

#include <optional>
#include <span>
#include <string>

#include "scene/scene.h"

namespace isolens::gui {

struct Session;

/// A row for each of a scene's surfaces, to select, hide, rename or remove it.
class SurfaceList {
 public:
  /// The rows of `empty`, which is in rising order, say that they are.
  void draw(Session& session, std::span<const ItemId> empty);

 private:
  /// The name stays here until it is entered, so that all of its letters are one step to undo.
  struct Renaming {
    ItemId surface = ItemId::none;
    std::string typed;
    bool has_begun = false;
    /// The number of the window's frame in which the field was last wanted.
    int last_frame = 0;
  };

  bool draw_row(Session& session, size_t index, bool is_selected, bool is_empty);
  void draw_name_field(Surface& surface, float width);

  /// When another surface is selected, its row is scrolled to.
  ItemId last_selected_ = ItemId::none;
  std::optional<Renaming> renaming_;
};

}  // namespace isolens::gui
