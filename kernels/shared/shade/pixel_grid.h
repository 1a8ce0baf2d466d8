#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

/// Values for a rectangle of an image, row by row.
template <class T>
struct PixelGrid {
  T* values;
  PixelRect rect;

  ISOLENS_SHARED T& at(int x, int y) const {
    return values[static_cast<size_t>(y - rect.top) * rect.width() + (x - rect.left)];
  }
};

}  // namespace isolens::kernels
