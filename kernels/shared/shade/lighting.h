// How a fragment is lit. Lights are fixed in view space, where +x is left, +y up and +z away.
#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

/// Outside a face, and just outside a sliver that snapping widened, barycentrics would extrapolate wildly.
ISOLENS_SHARED Float3 interpolated_normal(const Float3& a, const Float3& b, const Float3& c,
                                          const Float3& bary) {
  return a * larger(bary.x, 0.0F) + b * larger(bary.y, 0.0F) + c * larger(bary.z, 0.0F);
}
ISOLENS_SHARED Float3 interpolated_normal(const Float3* normals, const Face& face, const Float3& bary) {
  return interpolated_normal(normals[face.x], normals[face.y], normals[face.z], bary);
}

/// Packs a vector of any length as two 16-bit coordinates on an unfolded octahedron.
ISOLENS_SHARED uint32_t pack_normal(const Float3& normal) {
  const float scale = 1 / larger(fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z), least_divisor);
  const auto coordinate = [&](float own, float other) {
    const float unfolded = normal.z > 0 ? copysignf(1 - fabsf(other * scale), own) : own * scale;
    return static_cast<uint32_t>(static_cast<int>(clamped(unfolded, -1.0F, 1.0F) * 32767 + 32767.5F));
  };
  return coordinate(normal.x, normal.y) | coordinate(normal.y, normal.x) << 16;
}

/// Packs a normal that is turned to the side that is seen.
ISOLENS_SHARED uint32_t facing_normal(const Float3& normal, bool is_back_face) {
  return pack_normal(normal * (is_back_face ? -1.0F : 1.0F));
}

ISOLENS_SHARED Float3 unpack_normal(uint32_t packed) {
  const float x = static_cast<float>(static_cast<int>(packed & 0xffffU) - 32767) * (1.0F / 32767);
  const float y = static_cast<float>(static_cast<int>(packed >> 16) - 32767) * (1.0F / 32767);
  const float z = fabsf(x) + fabsf(y) - 1;
  const float fold = larger(z, 0.0F);
  return normalised({x - copysignf(fold, x), y - copysignf(fold, y), z});
}

/// There is a warm key light from the upper left, a cool fill from the right, a rim from behind, and a little
/// sky. `Real` is float, or Dual for the derivatives. The normal has unit length.
template <class Real>
ISOLENS_SHARED Vec3<Real> light(const Vec3<Real>& normal, bool is_back_face, const Vec3<Real>& colour) {
  using Vector = Vec3<Real>;
  const auto lit_from = [&](const Vector& direction) { return larger<Real>(dot(normal, direction), 0.0F); };
  const auto squared = [](Real value) { return value * value; };

  const Real wrapped_key = larger<Real>(dot(normal, {0.46F, 0.58F, -0.672F}) + 0.15F, 0.0F) * (1 / 1.15F);
  const Real key = wrapped_key * (0.55F + 0.45F * wrapped_key);
  const Real fill = lit_from({-0.78F, -0.12F, -0.614F});
  const Real sky = 0.5F + 0.5F * normal.y;
  const Real grazing = 1.0F + clamped<Real>(normal.z, -1.0F, 0.0F);
  const Real rim = squared(grazing) * lit_from({-0.74F, 0.5F, 0.45F});
  const Vector diffuse = Vector{0.86F, 0.83F, 0.78F} * key + Vector{0.12F, 0.14F, 0.18F} * fill +
                         Vector{0.03F, 0.035F, 0.045F} * sky + Vector{0.022F, 0.02F, 0.02F} +
                         Vector{0.2F, 0.24F, 0.3F} * rim;

  // This direction lies halfway between the key light and the eye.
  const Real sheen = squared(squared(squared(lit_from({0.2515F, 0.3172F, -0.9144F}))));
  const Real gloss = 0.025F * sheen + 0.13F * squared(squared(squared(larger<Real>(sheen, 0.001F))));
  const Vector reflected = Vector{gloss, gloss, gloss} + Vector{0.1F, 0.12F, 0.15F} * rim;

  // The inside of an open surface is darker, so that openings read as such.
  const float dimming = is_back_face ? 0.45F : 1.0F;
  const auto channel = [&](Real albedo, Real scattered, Real mirrored) {
    return smaller<Real>((albedo * scattered + mirrored) * dimming, 1.0F);
  };
  return {channel(colour.x, diffuse.x, reflected.x), channel(colour.y, diffuse.y, reflected.y),
          channel(colour.z, diffuse.z, reflected.z)};
}

}  // namespace isolens::kernels
