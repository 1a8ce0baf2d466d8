#pragma once

#include <vector>

#include "kernels/draw_options.h"

namespace isolens {

using Colour = kernels::Rgba8;

/// sRGB with straight alpha, top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Colour> pixels;

  bool operator==(const Image&) const = default;
};

}  // namespace isolens
