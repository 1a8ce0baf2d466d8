#pragma once

#include <vector>

#include "render/marks/mark_list.h"

namespace isolens::testing {

/// Gives the sprites of all marks of a scene that has one view.
inline std::vector<Sprite> mark_sprites(const Scene& scene) {
  std::vector<Sprite> sprites;
  for (const Mark& mark : marks_of(scene, build_draw_list(scene))) {
    for (Sprite& sprite : sprites_of(mark)) sprites.push_back(std::move(sprite));
  }
  return sprites;
}

}  // namespace isolens::testing
