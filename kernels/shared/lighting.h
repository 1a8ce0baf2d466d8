// From fragments to a pixel. Lights are fixed in view space, where +x is left, +y up and +z away.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/elementary.h"

namespace isolens::kernels {

/// The arguments of Backend::shade.
struct Shading {
  const Fragment* fragments;
  size_t pixel_count;
  int samples;
  const Material* materials;
  Backdrop backdrop;
  Rgba8* pixels;
};

/// Any length of vector, as two 16-bit coordinates on an unfolded octahedron.
ISOLENS_SHARED uint32_t pack_normal(const Float3& normal) {
  const float scale = 1 / larger(fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z), 1e-30F);
  const auto coordinate = [&](float own, float other) {
    const float unfolded = normal.z > 0 ? copysignf(1 - fabsf(other * scale), own) : own * scale;
    return static_cast<uint32_t>(static_cast<int>(clamped(unfolded, -1.0F, 1.0F) * 32767 + 32767.5F));
  };
  return coordinate(normal.x, normal.y) | coordinate(normal.y, normal.x) << 16;
}

ISOLENS_SHARED Float3 unpack_normal(uint32_t packed) {
  const float x = static_cast<float>(static_cast<int>(packed & 0xffffU) - 32767) * (1.0F / 32767);
  const float y = static_cast<float>(static_cast<int>(packed >> 16) - 32767) * (1.0F / 32767);
  const float z = fabsf(x) + fabsf(y) - 1;
  const float fold = larger(z, 0.0F);
  return normalised({x - copysignf(fold, x), y - copysignf(fold, y), z});
}

/// A warm key light from the upper left, a cool fill from the right, a rim from behind, and a little sky.
ISOLENS_SHARED Float3 light(uint32_t packed_normal, uint32_t side, const Float3& colour) {
  const Float3 normal = unpack_normal(packed_normal);
  const auto lit_from = [&](const Float3& direction) { return larger(dot(normal, direction), 0.0F); };
  const auto squared = [](float value) { return value * value; };

  const float wrapped_key = larger(dot(normal, {0.46F, 0.58F, -0.672F}) + 0.15F, 0.0F) * (1 / 1.15F);
  const float key = wrapped_key * (0.55F + 0.45F * wrapped_key);
  const float fill = lit_from({-0.78F, -0.12F, -0.614F});
  const float sky = 0.5F + 0.5F * normal.y;
  const float grazing = 1 - clamped(-normal.z, 0.0F, 1.0F);
  const float rim = squared(grazing) * lit_from({-0.74F, 0.5F, 0.45F});
  const Float3 diffuse = Float3{0.86F, 0.83F, 0.78F} * key + Float3{0.12F, 0.14F, 0.18F} * fill +
                         Float3{0.03F, 0.035F, 0.045F} * sky + Float3{0.022F, 0.02F, 0.02F} +
                         Float3{0.2F, 0.24F, 0.3F} * rim;

  // Halfway between the key light and the eye.
  const float sheen = squared(squared(squared(lit_from({0.2515F, 0.3172F, -0.9144F}))));
  const float gloss = 0.025F * sheen + 0.13F * squared(squared(squared(larger(sheen, 0.001F))));
  const Float3 reflected = Float3{gloss, gloss, gloss} + Float3{0.1F, 0.12F, 0.15F} * rim;

  // The inside of an open surface is darker, so that openings read as such.
  const float dimming = (side & 1) != 0 ? 0.45F : 1.0F;
  const auto channel = [&](float albedo, float scattered, float mirrored) {
    return smaller((albedo * scattered + mirrored) * dimming, 1.0F);
  };
  return {channel(colour.x, diffuse.x, reflected.x), channel(colour.y, diffuse.y, reflected.y),
          channel(colour.z, diffuse.z, reflected.z)};
}

/// From 0 to 1. Halves round up, since truncation vectorises where lrintf does not.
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
  const Float3 colour = (sum + backdrop.colour * behind) * (1 / larger(weight, 1e-30F));
  return {encode_srgb(colour.x), encode_srgb(colour.y), encode_srgb(colour.z), to_byte(weight / count)};
}

}  // namespace isolens::kernels
