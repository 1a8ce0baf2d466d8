#pragma once

#include <vector>

#include "kernels/draw_options.h"

namespace isolens {

/// PyTorch3D's fragment arrays on the host, of shape (height, width, layers), with -1 in unused slots.
struct FragmentLayers {
  int width = 0;
  int height = 0;
  int layers = 0;
  kernels::Primitive primitive = kernels::Primitive::triangles;
  /// Faces, or points, are numbered through all surfaces in turn.
  std::vector<int32_t> index;
  /// In world units.
  std::vector<float> zbuf;
  /// Empty for points.
  std::vector<kernels::Float3> bary;
  std::vector<float> dists;
};

}  // namespace isolens
