// Blends finished pixels, which are in sRGB with straight alpha. Integers give the same bits everywhere.
#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

/// Lays one pixel over another. The alpha of `over` must not be zero.
ISOLENS_SHARED Rgba8 laid_over(Rgba8 over, const Rgba8& under) {
  const int over_weight = over.alpha * 255;
  const int under_weight = under.alpha * (255 - over.alpha);
  const int total = over_weight + under_weight;
  const auto mix = [&](int top, int bottom) {
    return static_cast<uint8_t>((top * over_weight + bottom * under_weight + total / 2) / total);
  };
  return {mix(over.red, under.red), mix(over.green, under.green), mix(over.blue, under.blue),
          static_cast<uint8_t>((total + 127) / 255)};
}

/// Mixes two pixels as if both were opaque. `coverage` is the share of `over`, from 0 to 255.
ISOLENS_SHARED Rgba8 tinted(Rgba8 under, Rgba8 over, int coverage) {
  const auto mix = [&](int bottom, int top) {
    return static_cast<uint8_t>((top * coverage + bottom * (255 - coverage) + 127) / 255);
  };
  return {mix(under.red, over.red), mix(under.green, over.green), mix(under.blue, over.blue), 255};
}

}  // namespace isolens::kernels
