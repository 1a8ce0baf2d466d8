// Where a voxel spans many pixels, only every second one of every second row needs a ray at first. Those
// between them are interpolated, except at edges.
#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

struct SparsePixels {
  /// Pixel (x, y) here is pixel (2x, 2y) of the image. It is null when every pixel gets a ray.
  const Rgba8* pixels = nullptr;
  PixelRect rect;

  /// These cover a part of the image, whichever band that is.
  static PixelRect covering(const PixelRect& part) {
    return {part.left / 2, part.top / 2, part.right / 2 + 1, part.bottom / 2 + 1};
  }

  /// Returns false if the pixel's neighbours differ so much that it needs a ray of its own.
  ISOLENS_SHARED bool interpolate(int column, int row, Rgba8& pixel) const {
    constexpr int most_spread = 28;
    const Rgba8* const first =
        pixels + static_cast<size_t>(row / 2 - rect.top) * rect.width() + (column / 2 - rect.left);
    const int right = column % 2;
    const int below = row % 2 * rect.width();
    const Rgba8 a = first[0];
    const Rgba8 b = first[right];
    const Rgba8 c = first[below];
    const Rgba8 d = first[below + right];
    int spread = 0;
    const auto mean = [&](int one, int two, int three, int four) {
      spread = larger(
          larger(larger(one, two), larger(three, four)) - smaller(smaller(one, two), smaller(three, four)),
          spread);
      return static_cast<uint8_t>((one + two + three + four + 2) / 4);
    };
    pixel = {mean(a.red, b.red, c.red, d.red), mean(a.green, b.green, c.green, d.green),
             mean(a.blue, b.blue, c.blue, d.blue), mean(a.alpha, b.alpha, c.alpha, d.alpha)};
    return spread <= most_spread;
  }
};

}  // namespace isolens::kernels
