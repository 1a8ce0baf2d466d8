#pragma once

#include <vector>

#include "kernels/draw_options.h"

namespace isolens {

/// Holds PyTorch3D's fragment arrays on the host. Their shape is (height, width, layers), and unused slots
/// hold -1.
struct FragmentLayers {
  int width = 0;
  int height = 0;
  int layers = 0;
  kernels::Primitive primitive = kernels::Primitive::triangles;
  /// Faces, or points, are numbered through all surfaces in turn.
  std::vector<int32_t> index;
  /// Depths are in world units.
  std::vector<float> zbuf;
  /// Points have no barycentric coordinates, so for them this is empty.
  std::vector<kernels::Float3> bary;
  std::vector<float> dists;
};

}  // namespace isolens
