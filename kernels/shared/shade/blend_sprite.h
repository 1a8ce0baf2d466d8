// Lays a small picture, such as a scale bar, over finished pixels.
#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

/// An element is a pixel of the sprite. Both are sRGB with straight alpha, and blend in integers.
struct BlendSprite {
  const Rgba8* sprite;
  int sprite_width;
  /// The pixel under the sprite's first.
  Rgba8* pixels;
  int width;

  ISOLENS_SHARED void operator()(size_t index) const {
    const Rgba8 over = sprite[index];
    if (over.alpha == 0) return;
    Rgba8& under = pixels[index / sprite_width * width + index % sprite_width];
    const int over_weight = over.alpha * 255;
    const int under_weight = under.alpha * (255 - over.alpha);
    const int total = over_weight + under_weight;
    const auto mix = [&](int top, int bottom) {
      return static_cast<uint8_t>((top * over_weight + bottom * under_weight + total / 2) / total);
    };
    under = {mix(over.red, under.red), mix(over.green, under.green), mix(over.blue, under.blue),
             static_cast<uint8_t>((total + 127) / 255)};
  }
};

}  // namespace isolens::kernels
