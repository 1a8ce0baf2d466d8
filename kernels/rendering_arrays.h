// The arguments of the functions in rendering.h. Every pointer is to the back end's memory.
#pragma once

#include <cstddef>

#include "kernels/draw_options.h"

namespace isolens::kernels {

/// Gradients of FragmentArrays' values. Any may be null, for zeros.
struct FragmentGradients {
  const float* zbuf = nullptr;
  const Float3* bary = nullptr;
  const float* dists = nullptr;
};

/// The gradient of what a Projection gives for one vertex. For positions in NDC, x, y and z are their
/// gradient.
struct alignas(16) ProjectedGradient {
  float x, y, z, w;
};

/// For each of a Projection's rows x, y, z and w, it holds the gradient of the slope, then of the offset.
struct ProjectionGradient {
  double rows[4][4];
};

/// Which slots of (pixels, layers) arrays are in use: those whose index is not negative.
struct Layers {
  const int32_t* index = nullptr;
  /// This counts the pixels of all images together.
  size_t pixels = 0;
  int layers = 1;
};

/// `Feature` is float or Half. Sums are kept in float either way.
template <class Feature>
struct CompositeInputs {
  Layers layers;
  /// The shape is (pixels, layers).
  const float* alphas = nullptr;
  /// The shape is (feature_count, channels).
  const Feature* features = nullptr;
  size_t feature_count = 0;
  int channels = 3;
  Compositor compositor = Compositor::alpha;
};

struct SilhouetteInputs {
  Layers layers;
  const float* dists = nullptr;
  float sigma = 1e-4F;
};

struct SoftmaxInputs {
  SilhouetteInputs silhouette;
  const float* zbuf = nullptr;
  /// The shape is (pixels, layers).
  const Float3* colours = nullptr;
  float gamma = 1e-4F;
  float near_depth = 1;
  float far_depth = 100;
  Float3 background{1, 1, 1};
};

struct SoftmaxGradients {
  float* dists = nullptr;
  float* zbuf = nullptr;
  Float3* colours = nullptr;
};

struct LightingInputs {
  Layers layers;
  const Float3* bary = nullptr;
  /// Only its faces and normals are read.
  MeshView mesh;
  Matrix3<float> normal_to_view;
  Float3 colour{1, 1, 1};
};

}  // namespace isolens::kernels
