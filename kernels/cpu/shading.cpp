#include "kernels/cpu/shading.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/shading.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

// The shared maths has no branches, so over arrays of a fixed length the compiler vectorises it.
constexpr int span_length = 64;

struct SpanSums {
  float red[span_length]{}, green[span_length]{}, blue[span_length]{}, covered[span_length]{};
};

/// False when the span shows no surface.
HWY_INLINE bool add_light(const Fragment* fragments, int count, const Material* materials, SpanSums& sums) {
  if (std::none_of(fragments, fragments + count,
                   [](const Fragment& fragment) { return is_finite(fragment.depth); })) {
    return false;
  }
  SpanSums albedo;
  uint32_t normals[span_length]{};
  uint32_t sides[span_length]{};
  for (int i = 0; i < count; ++i) {
    const Float3 colour = materials[fragments[i].side / 2].colour;
    albedo.red[i] = colour.x;
    albedo.green[i] = colour.y;
    albedo.blue[i] = colour.z;
    albedo.covered[i] = is_finite(fragments[i].depth) ? 1.0F : 0.0F;
    normals[i] = fragments[i].normal;
    sides[i] = fragments[i].side;
  }
  for (int i = 0; i < span_length; ++i) {
    const Float3 lit =
        light(normals[i], sides[i], {albedo.red[i], albedo.green[i], albedo.blue[i]}) * albedo.covered[i];
    sums.red[i] += lit.x;
    sums.green[i] += lit.y;
    sums.blue[i] += lit.z;
    sums.covered[i] += albedo.covered[i];
  }
  return true;
}

}  // namespace

HWY_FLATTEN void shade_pixels(const Shading shading, size_t first, size_t end) {
  const Rgba8 background = blend_pixel({}, 0, shading.samples, shading.backdrop);
  for (; first < end; first += span_length) {
    const auto count = static_cast<int>(smaller<size_t>(end - first, span_length));
    SpanSums sums;
    bool shows_surface = false;
    for (int sample = 0; sample < shading.samples; ++sample) {
      shows_surface |=
          add_light(shading.fragments + sample * shading.pixel_count + first, count, shading.materials, sums);
    }
    if (!shows_surface) {
      std::fill_n(shading.pixels + first, count, background);
      continue;
    }
    Rgba8 pixels[span_length];
    for (int i = 0; i < span_length; ++i) {
      pixels[i] = blend_pixel({sums.red[i], sums.green[i], sums.blue[i]}, sums.covered[i], shading.samples,
                              shading.backdrop);
    }
    std::copy_n(pixels, count, shading.pixels + first);
  }
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(shade_pixels);

void shade_pixels(const Shading& shading, size_t first, size_t end) {
  HWY_DYNAMIC_DISPATCH(shade_pixels)(shading, first, end);
}

}  // namespace isolens::kernels::cpu
#endif
