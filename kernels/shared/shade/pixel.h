// Turns a pixel's lit fragments into its sRGB value.
#pragma once

#include "kernels/shared/maths/elementary.h"
#include "kernels/shared/shade/lighting.h"

namespace isolens::kernels {

/// The `norm` compositor never divides by less than this.
inline constexpr float least_alpha_sum = 1e-4F;

ISOLENS_SHARED float fragment_alpha(const Fragment& fragment, const Material& material) {
  return static_cast<float>(fragment.alpha) / opaque_alpha * material.opacity;
}

/// One sample's layers, from front to back. A layer with no alpha changes nothing.
struct LayerStack {
  Float3 sum{};
  float alpha_sum = 0;
  /// The share of light that passes them all.
  float clear = 1;

  ISOLENS_SHARED void add(Compositor compositor, const Float3& colour, float alpha) {
    sum = sum + colour * (compositor == Compositor::alpha ? alpha * clear : alpha);
    alpha_sum += alpha;
    clear *= 1 - alpha;
  }

  ISOLENS_SHARED float coverage() const { return 1 - clear; }
  /// The colour is premultiplied by the coverage.
  ISOLENS_SHARED Float3 colour(Compositor compositor) const {
    return sum * (compositor == Compositor::norm ? coverage() / larger(alpha_sum, least_alpha_sum) : 1.0F);
  }
};

/// For a sample that uses every layer shown, tells whether enough light is left to show that more lie behind.
ISOLENS_SHARED bool lacks_layers(const Shading& shading, const Fragment* front, float clear) {
  // Less light than this changes a pixel too little to be worth another layer.
  constexpr float noticeable = 1.0F / 32;
  if (clear < noticeable) return false;
  return shading.shown_layers >= shading.viewport.layers ||
         is_finite(front[shading.shown_layers * shading.viewport.sample_count()].depth);
}

/// The share runs from 0 to 1. Halves round up, since truncation vectorises where lrintf does not.
ISOLENS_SHARED uint8_t to_byte(float share) {
  const float raised = share * 255 + 0.5F;
  return static_cast<uint8_t>(static_cast<int>(raised));
}

/// The curve is a polynomial in the fourth root, fitted to within 0.03 of a code.
ISOLENS_SHARED uint8_t encode_srgb(float linear) {
  linear = clamped(linear, 0.0F, 1.0F);
  const float root = sqrtf(sqrtf(linear));
  const float curve =
      -0.06522872F + root * (0.20050666F + root * (1.11204771F + root * (-0.32482788F + root * 0.07755688F)));
  return to_byte(linear <= 0.0031308F ? linear * 12.92F : curve);
}

inline float decode_srgb(uint8_t code) {
  const double value = code / 255.0;
  return static_cast<float>(value <= 0.04045 ? value / 12.92
                                             : exponential(2.4 * logarithm((value + 0.055) / 1.055)));
}

/// `sum` is the light of the `covered` samples; the backdrop fills the others.
ISOLENS_SHARED Rgba8 blend_pixel(const Float3& sum, float covered, int samples, const Backdrop& backdrop) {
  const auto count = static_cast<float>(samples);
  const float behind = (count - covered) * backdrop.alpha;
  const float weight = covered + behind;
  const Float3 colour = (sum + backdrop.colour * behind) * (1 / larger(weight, least_divisor));
  return {encode_srgb(colour.x), encode_srgb(colour.y), encode_srgb(colour.z), to_byte(weight / count)};
}

}  // namespace isolens::kernels
