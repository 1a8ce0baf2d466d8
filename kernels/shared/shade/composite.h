// The compositors of one pixel, over any number of channels.
#pragma once

#include "kernels/rendering_arrays.h"
#include "kernels/shared/scalar_type.h"
#include "kernels/shared/shade/pixel.h"

namespace isolens::kernels {

template <class Feature>
struct Composite {
  CompositeInputs<Feature> inputs;
  Feature* image;

  ISOLENS_SHARED void operator()(size_t pixel) const {
    const int channels = inputs.channels;
    const size_t first_slot = pixel * inputs.layers.layers;
    // It takes three channels at a time, as for a picture. A last, partial triple repeats its last channel.
    for (int first = 0; first < channels; first += 3) {
      const Int3 triple{first, smaller(first + 1, channels - 1), smaller(first + 2, channels - 1)};
      LayerStack stack;
      for (size_t slot = first_slot; slot < first_slot + inputs.layers.layers; ++slot) {
        const int32_t index = inputs.layers.index[slot];
        if (index < 0) continue;
        const Feature* feature = inputs.features + static_cast<size_t>(index) * channels;
        stack.add(inputs.compositor,
                  {to_real(feature[triple.x]), to_real(feature[triple.y]), to_real(feature[triple.z])},
                  inputs.alphas[slot]);
      }
      const Float3 result =
          stack.sum *
          (inputs.compositor == Compositor::norm ? 1 / larger(stack.alpha_sum, least_alpha_sum) : 1.0F);
      Feature* out = image + pixel * channels;
      store(out[triple.x], result.x);
      store(out[triple.y], result.y);
      store(out[triple.z], result.z);
    }
  }
};

/// It sweeps the layers once in each direction. Nothing is divided by 1 - alpha, so an alpha of one is exact
/// too.
template <class Feature>
struct CompositeBackward {
  CompositeInputs<Feature> inputs;
  const Feature* of_image;
  float* of_alphas;
  float* of_features;

  ISOLENS_SHARED void operator()(size_t pixel) const {
    const size_t front = pixel * inputs.layers.layers;
    const int32_t* index = inputs.layers.index + front;
    sweep(pixel, index, inputs.alphas + front, of_alphas + front, [&](int layer, float weight) {
      for (int channel = 0; channel < inputs.channels; ++channel)
        add_to_feature(pixel, index[layer], channel, weight);
    });
  }

  ISOLENS_SHARED void add_to_feature(size_t pixel, size_t feature, size_t channel, float weight) const {
    accumulate(of_features[feature * inputs.channels + channel],
               to_real(of_image[pixel * inputs.channels + channel]) * weight);
  }

  /// The arrays are the pixel's own. `weigh(layer, weight)` is given each used layer's share in the pixel.
  template <class Weigh>
  ISOLENS_SHARED void sweep(size_t pixel, const int32_t* index, const float* alphas, float* of_own_alphas,
                            Weigh weigh) const {
    const int channels = inputs.channels;
    const bool hides = inputs.compositor == Compositor::alpha;
    const Feature* of_pixel = of_image + pixel * channels;

    // This is what the layers behind a slot add to the loss.
    float behind = 0;
    float alpha_sum = 0;
    for (int layer = inputs.layers.layers - 1; layer >= 0; --layer) {
      if (index[layer] < 0) continue;
      const Feature* feature = inputs.features + static_cast<size_t>(index[layer]) * channels;
      float own = 0;
      for (int channel = 0; channel < channels; ++channel)
        own += to_real(feature[channel]) * to_real(of_pixel[channel]);
      const float alpha = alphas[layer];
      of_own_alphas[layer] = hides ? own - behind : own;
      behind = own * alpha + (hides ? behind * (1 - alpha) : behind);
      alpha_sum += alpha;
    }

    const bool normalises = inputs.compositor == Compositor::norm;
    const float mean = normalises && alpha_sum > least_alpha_sum ? behind / alpha_sum : 0;
    float scale = normalises ? 1 / larger(alpha_sum, least_alpha_sum) : 1;
    for (int layer = 0; layer < inputs.layers.layers; ++layer) {
      of_own_alphas[layer] = index[layer] < 0 ? 0 : (of_own_alphas[layer] - mean) * scale;
      if (index[layer] < 0) continue;
      const float alpha = alphas[layer];
      weigh(layer, alpha * scale);
      if (hides) scale *= 1 - alpha;
    }
  }
};

struct NarrowToHalf {
  const float* from;
  Half* to;

  ISOLENS_SHARED void operator()(size_t index) const { to[index] = to_half(from[index]); }
};

}  // namespace isolens::kernels
