// Edge softness. An empty sample near a silhouette takes the nearest covered sample's fragments, faded by the
// distance. Covered samples are left alone, so the interior keeps its opacity and no layer is used up.
#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

/// An edge fades over at most this many pixels.
inline constexpr int max_softness = 32;

struct Feathering {
  static constexpr int8_t none_near = 127;

  Fragment* fragments;
  Viewport viewport;
  /// The softness is in pixels. A band of an image needs `reach` more rows on either side.
  float softness;
  /// Each sample has the signed number of columns to the nearest covered sample of its row.
  int8_t* steps;

  ISOLENS_SHARED int reach() const { return static_cast<int>(ceilf(softness)); }
};

/// Fills in `steps`. An element is a sample, here and below.
struct FindCoveredInRow : Feathering {
  ISOLENS_SHARED void operator()(size_t sample) const {
    const int width = viewport.rect.width();
    const auto column = static_cast<int>(sample % width);
    const Fragment* own = fragments + sample;
    int nearest = none_near;
    for (int step = 0; step <= reach() && nearest == none_near; ++step) {
      if (column + step < width && is_finite(own[step].depth)) nearest = step;
      if (column - step >= 0 && is_finite(own[-step].depth)) nearest = -step;
    }
    steps[sample] = static_cast<int8_t>(nearest);
  }
};

/// Searches a sample's column of `steps` for the nearest covered sample, and copies its fragments.
struct CopyNearestCovered : Feathering {
  ISOLENS_SHARED void operator()(size_t sample) const {
    if (steps[sample] == 0) return;
    const int width = viewport.rect.width();
    const auto row = static_cast<int>(sample / width % viewport.rect.height());
    int least = none_near * none_near;
    int to_nearest = 0;
    for (int down = larger(-reach(), -row); down <= smaller(reach(), viewport.rect.height() - 1 - row);
         ++down) {
      const int across = +(steps + sample)[down * width];
      if (across * across + down * down >= least) continue;
      least = across * across + down * down;
      to_nearest = down * width + across;
    }
    // The silhouette lies about half a pixel beyond the covered sample.
    const float strength = 1 - (sqrtf(static_cast<float>(least)) - 0.5F) / softness;
    if (strength <= 0) return;
    for (int layer = 0; layer < viewport.layers; ++layer) {
      Fragment* own = fragments + layer * viewport.sample_count() + sample;
      Fragment copy = own[to_nearest];
      const float alpha = static_cast<float>(copy.alpha) * strength * strength * strength;
      copy.alpha = static_cast<uint16_t>(round_to_int(alpha));
      *own = copy;
      if (!is_finite(copy.depth)) break;
    }
  }
};

}  // namespace isolens::kernels
