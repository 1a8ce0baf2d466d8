// Lays a small picture, such as a scale bar, over finished pixels.
#pragma once

#include "kernels/shared/shade/srgb_blend.h"

namespace isolens::kernels {

/// An element is a pixel of the sprite.
struct BlendSprite {
  const Rgba8* sprite;
  int sprite_width;
  /// This is the pixel under the sprite's first.
  Rgba8* pixels;
  int width;

  ISOLENS_SHARED void operator()(size_t index) const {
    const Rgba8 over = sprite[index];
    if (over.alpha == 0) return;
    Rgba8& under = pixels[index / sprite_width * width + index % sprite_width];
    under = laid_over(over, under);
  }
};

}  // namespace isolens::kernels
