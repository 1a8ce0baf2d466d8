#pragma once

#include "core/scene.h"

namespace isolens::gui {

/// A row for each of a scene's surfaces, to select, hide or remove it. The last one cannot be removed.
class SurfaceList {
 public:
  /// `selected` is the index of one of the surfaces, before and after.
  void draw(Scene& scene, size_t& selected);

 private:
  /// When another surface is selected, its row is scrolled to.
  size_t last_selected_ = 0;
};

}  // namespace isolens::gui
