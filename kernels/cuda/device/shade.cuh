// The pass that lights and composites fragments, with a thread for each pixel.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/raster_kernels.h"
#include "kernels/shared/shade/pixel.h"
#include "kernels/shared/shade/style.h"

namespace isolens::kernels::cuda {

enum class Styling : uint8_t { none, effects, colour_sources };

template <Styling Kind, bool IsSingle = false>
__device__ __forceinline__ void shade(const Shading& shading) {
  constexpr bool is_styled = Kind != Styling::none;
  const Viewport& viewport = shading.viewport;
  const int shown = IsSingle ? 1 : smaller(shading.shown_layers, viewport.layers);
  const int samples = IsSingle ? 1 : viewport.samples;
  uint32_t short_of_layers = 0;
  for (size_t pixel = blockIdx.x * threads_per_block + threadIdx.x; pixel < shading.pixel_count();
       pixel += size_t{gridDim.x} * threads_per_block) {
    const int column = viewport.rect.left + static_cast<int>(pixel) % viewport.rect.width();
    const int row =
        viewport.rect.top + shading.margin_above + static_cast<int>(pixel) / viewport.rect.width();
    Float3 sum{};
    float covered = 0;
    bool needs_layers = false;
    for (int sample = 0; sample < samples; ++sample) {
      const Fragment* front = shading.front(pixel, sample);
      LayerStack stack;
      int layer = 0;
      for (; layer < shown; ++layer) {
        const Fragment fragment = front[layer * viewport.sample_count()];
        if (!is_finite(fragment.depth)) break;
        const Material material = shading.materials[fragment.side / 2];
        Appearance appearance{material.colour, fragment_alpha(fragment, material)};
        if (is_styled)
          apply_style<Kind == Styling::effects>(shading, front + layer * viewport.sample_count(), column, row,
                                                layer == 0, appearance);
        Float3 normal = unpack_normal(fragment.normal);
        if (is_styled) normal = toward_lights(shading.style->effects, normal);
        const Float3 lit = light(normal, (fragment.side & 1) != 0, appearance.colour);
        stack.add(shading.compositor, is_styled ? styled_colour(appearance, lit, shading.backdrop) : lit,
                  appearance.alpha);
      }
      sum = sum + stack.colour(shading.compositor);
      covered += stack.coverage();
      needs_layers |= layer == shown && lacks_layers(shading, front, stack.clear);
    }
    shading.pixels[pixel] = blend_pixel(sum, covered, samples, shading.backdrop);
    short_of_layers += needs_layers ? 1 : 0;
  }
  if (shading.starved_pixels == nullptr) return;
  short_of_layers = warp_inclusive_sum(short_of_layers);
  if (lane_index() == warp_size - 1) accumulate(*shading.starved_pixels, short_of_layers);
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    shade_plain(const __grid_constant__ Shading shading) {
  shade<Styling::none>(shading);
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    shade_plain_single(const __grid_constant__ Shading shading) {
  shade<Styling::none, true>(shading);
}

/// Without the bound, the rare textures that it may call on would set its number of registers.
extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    shade_styled(const __grid_constant__ Shading shading) {
  // The mere chance of calling on a texture makes the whole loop keep its values in memory.
  if (shading.style->has_only_materials) {
    shade<Styling::effects>(shading);
  } else {
    shade<Styling::colour_sources>(shading);
  }
}

}  // namespace isolens::kernels::cuda
