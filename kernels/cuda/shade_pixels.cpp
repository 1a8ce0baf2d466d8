#include "kernels/cuda/shade_pixels.h"

#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {
namespace {

/// Each warp that shades ends with an atomic sum, so shading gets fewer blocks than most kernels.
constexpr size_t shading_blocks_per_multiprocessor = 64;

}  // namespace

void shade_pixels(const Device& device, const Shading& shading) {
  const bool is_single =
      shading.viewport.samples == 1 && shading.viewport.layers == 1 && shading.shown_layers >= 1;
  auto& plain = is_single ? shade_plain_single : shade_plain;
  auto& shade = shading.style != nullptr ? shade_styled : plain;
  shade(device,
        {device.blocks_for(shading.pixel_count(), threads_per_block, shading_blocks_per_multiprocessor),
         threads_per_block},
        shading);
}

}  // namespace isolens::kernels::cuda
