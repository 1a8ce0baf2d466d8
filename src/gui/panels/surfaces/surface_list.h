#pragma once

#include <span>

#include "scene/scene.h"

namespace isolens::gui {

/// A row for each of a scene's surfaces, to select, hide or remove it. The last one cannot be removed.
class SurfaceList {
 public:
  /// `selected` is the index of one of the surfaces, before and after. The rows of `empty` say that they are.
  void draw(Scene& scene, size_t& selected, std::span<const size_t> empty);

 private:
  /// When another surface is selected, its row is scrolled to.
  size_t last_selected_ = 0;
};

}  // namespace isolens::gui
