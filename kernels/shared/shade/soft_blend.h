// The soft blends of one pixel's faces.
#pragma once

#include "kernels/rendering_arrays.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens::kernels {

template <class Visit>
ISOLENS_SHARED void for_each_slot(const Layers& layers, size_t pixel, Visit visit) {
  for (size_t slot = pixel * layers.layers; slot < (pixel + 1) * layers.layers; ++slot)
    visit(slot, layers.index[slot] >= 0);
}

/// Holds sigmoid(-dists / sigma) and one minus that, each found without cancellation.
struct Presence {
  float present, absent;

  ISOLENS_SHARED Presence(const SilhouetteInputs& inputs, size_t slot) {
    const float distance = inputs.dists[slot];
    const float ratio = exponential(-fabsf(distance) / inputs.sigma);
    const float greater = 1 / (1 + ratio);
    present = distance < 0 ? greater : greater * ratio;
    absent = distance < 0 ? greater * ratio : greater;
  }
};

ISOLENS_SHARED float all_absent(const SilhouetteInputs& inputs, size_t pixel) {
  float product = 1;
  for_each_slot(inputs.layers, pixel,
                [&](size_t slot, bool is_used) { product *= is_used ? Presence(inputs, slot).absent : 1; });
  return product;
}

struct Silhouette {
  SilhouetteInputs inputs;
  float* image;

  ISOLENS_SHARED void operator()(size_t pixel) const { image[pixel] = 1 - all_absent(inputs, pixel); }
};

struct SilhouetteBackward {
  SilhouetteInputs inputs;
  const float* of_image;
  float* of_dists;

  ISOLENS_SHARED void operator()(size_t pixel) const {
    const float scale = -of_image[pixel] * all_absent(inputs, pixel) / inputs.sigma;
    for_each_slot(inputs.layers, pixel, [&](size_t slot, bool is_used) {
      of_dists[slot] = is_used ? scale * Presence(inputs, slot).present : 0;
    });
  }
};

/// The weights of one pixel's softmax, relative to its nearest face.
struct SoftmaxPixel {
  static constexpr float epsilon = 1e-10F;

  /// It is used only when the background's weight is at its floor, where some face is nearer than the far
  /// depth.
  size_t nearest_slot = 0;
  float largest_nearness = epsilon;
  float background_weight = 0;
  float total = 0;
  Float3 colour{};

  ISOLENS_SHARED SoftmaxPixel(const SoftmaxInputs& inputs, size_t pixel) {
    const Layers& layers = inputs.silhouette.layers;
    for_each_slot(layers, pixel, [&](size_t slot, bool is_used) {
      if (!is_used || nearness(inputs, slot) <= largest_nearness) return;
      largest_nearness = nearness(inputs, slot);
      nearest_slot = slot;
    });
    background_weight = larger(exponential((epsilon - largest_nearness) / inputs.gamma), epsilon);
    total = background_weight;
    colour = inputs.background * background_weight;
    for_each_slot(layers, pixel, [&](size_t slot, bool is_used) {
      if (!is_used) return;
      const float own = weight(inputs, slot);
      total += own;
      colour = colour + inputs.colours[slot] * own;
    });
    colour = colour * (1 / total);
  }

  ISOLENS_SHARED static float nearness(const SoftmaxInputs& inputs, size_t slot) {
    return (inputs.far_depth - inputs.zbuf[slot]) / (inputs.far_depth - inputs.near_depth);
  }
  ISOLENS_SHARED float weight(const SoftmaxInputs& inputs, size_t slot) const {
    return Presence(inputs.silhouette, slot).present *
           exponential((nearness(inputs, slot) - largest_nearness) / inputs.gamma);
  }
};

struct Softmax {
  SoftmaxInputs inputs;
  Float3* image;

  ISOLENS_SHARED void operator()(size_t pixel) const { image[pixel] = SoftmaxPixel(inputs, pixel).colour; }
};

struct SoftmaxBackward {
  SoftmaxInputs inputs;
  const Float3* of_image;
  SoftmaxGradients gradients;

  ISOLENS_SHARED void operator()(size_t pixel) const {
    const SoftmaxPixel blend(inputs, pixel);
    const Float3 of_pixel = of_image[pixel];
    const float exponent_per_depth = -1 / (inputs.gamma * (inputs.far_depth - inputs.near_depth));
    const auto of_log_weight = [&](const Float3& colour, float weight) {
      return dot(of_pixel, colour - blend.colour) * (weight / blend.total);
    };
    for_each_slot(inputs.silhouette.layers, pixel, [&](size_t slot, bool is_used) {
      const float weight = is_used ? blend.weight(inputs, slot) : 0;
      const float of_log = is_used ? of_log_weight(inputs.colours[slot], weight) : 0;
      gradients.colours[slot] = of_pixel * (weight / blend.total);
      gradients.zbuf[slot] = of_log * exponent_per_depth;
      gradients.dists[slot] =
          is_used ? -of_log * Presence(inputs.silhouette, slot).absent / inputs.silhouette.sigma : 0;
    });
    // At its floor the background's weight follows the nearest face's.
    if (blend.background_weight == SoftmaxPixel::epsilon) {
      gradients.zbuf[blend.nearest_slot] +=
          of_log_weight(inputs.background, blend.background_weight) * exponent_per_depth;
    }
  }
};

}  // namespace isolens::kernels
