#pragma once

#include <vector>

#include "kernels/draw_options.h"

namespace isolens {

using Colour = kernels::Rgba8;

/// Pixels are sRGB with straight alpha, and the top row comes first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Colour> pixels;

  bool operator==(const Image&) const = default;
};

}  // namespace isolens
