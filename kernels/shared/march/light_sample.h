// How a sample of a volume is lit.
#pragma once

#include "kernels/shared/march/volume_ray.h"

namespace isolens::kernels {

/// These are unit directions in the world.
struct VolumeLights {
  Float3 key{}, eye{};
  /// This lies halfway between the two.
  Float3 halfway{};
};

/// In view space, the key light is where it is for surfaces.
inline constexpr Float3 toward_key_light{0.46F, 0.58F, -0.672F};

/// It is good to 0.2%, and needs no division.
ISOLENS_SHARED float rough_inverse_root(float value) {
  const float guess = float_from_bits(0x5f375a86U - (bits_of(value) >> 1));
  return guess * (1.5F - 0.5F * value * guess * guess);
}

/// Returns the emission once it is lit. The length of the normal says how much of a surface the sample is,
/// and what is no surface is lit evenly.
ISOLENS_SHARED Float3 light_sample(const MarchedVolume& volume, const VolumeLights& lights,
                                   const Medium& medium, const Float3& place, const Float3& normal) {
  constexpr float even_key = 0.62F;
  constexpr float even_facing = 0.8F;
  const float squared = larger(dot(normal, normal), 1e-12F);
  const float inverse = rough_inverse_root(squared);
  const float surface = smaller(squared * inverse * 1.25F, 1.0F);
  // Either side of a boundary may be the one that is seen.
  const float toward_eye = dot(normal, lights.eye);
  const float unit = toward_eye < 0 ? -inverse : inverse;
  const float wrapped = larger(dot(normal, lights.key) * unit + 0.15F, 0.0F) * (1 / 1.15F);
  const float key = even_key + (wrapped - even_key) * surface;
  const float facing = even_facing + (toward_eye * unit - even_facing) * surface;
  // Without the floor, its powers would be subnormal, which is slow on a CPU.
  float sheen = larger(dot(normal, lights.halfway) * unit, 0.3F);
  for (int doubling = 0; doubling < 5; ++doubling) sheen *= sheen;
  float gloss = 0.14F * sheen * surface * medium.extinction;

  if (volume.light != VolumeLight::shadows)
    return medium.emission * (0.04F + 0.68F * key + 0.3F * facing * facing) + Float3{gloss, gloss, gloss};
  const Float3 arriving = volume.light_grid.at(place, normal * (unit * surface));
  const float direct = key * arriving.x;
  const float ambient = arriving.z * arriving.z * (0.45F + 0.55F * facing);
  gloss *= 1.5F * arriving.x;
  // The key light is warm and the sky is cool. What is left in the deepest shadow has passed through tissue.
  const Float3 sum = Float3{0.8F, 0.75F, 0.67F} * direct + Float3{0.28F, 0.31F, 0.35F} * ambient +
                     Float3{0.06F, 0.04F, 0.035F};
  return {medium.emission.x * sum.x + gloss, medium.emission.y * sum.y + gloss,
          medium.emission.z * sum.z + gloss};
}

}  // namespace isolens::kernels
