// The passes that take a thread to a sample or a pixel.
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {
namespace {

constexpr int block_width = 32;
constexpr int block_height = 4;
constexpr int threads_per_block = block_width * block_height;

/// Also leaves the keys and the counters clear, which saves the next batch two launches.
template <class Resolve>
__global__ void __launch_bounds__(threads_per_block, 8)
    resolve_samples(const __grid_constant__ RasterWork work, Resolve resolve) {
  const Screen& screen = work.screen;
  const PixelRect& rect = screen.viewport.rect;
  const Sample sample{rect.left + static_cast<int>(blockIdx.x * block_width + threadIdx.x),
                      rect.top + static_cast<int>(blockIdx.y * block_height + threadIdx.y),
                      static_cast<int>(blockIdx.z)};
  if (sample.column >= rect.right || sample.row >= rect.bottom) return;
  const size_t offset = screen.offset(sample);
  if (offset == 0) *work.counters = {};
  const HitKey key = work.keys[offset];
  if (key != no_hit) work.keys[offset] = no_hit;
  resolve(screen, ProjectAgain(), sample,
          {float_from_bits(static_cast<uint32_t>(key >> 32)), static_cast<uint32_t>(key)});
}

template <class Resolve>
void launch_resolve(const Device& device, const RasterWork& work, const Resolve& resolve) {
  const Viewport& viewport = work.screen.viewport;
  const dim3 blocks((viewport.rect.width() + block_width - 1) / block_width,
                    (viewport.rect.height() + block_height - 1) / block_height, viewport.samples);
  resolve_samples<<<blocks, dim3(block_width, block_height), 0, device.stream()>>>(work, resolve);
}

__global__ void __launch_bounds__(threads_per_block) shade(const __grid_constant__ Shading shading) {
  for (size_t pixel = blockIdx.x * threads_per_block + threadIdx.x; pixel < shading.pixel_count;
       pixel += size_t{gridDim.x} * threads_per_block) {
    Float3 sum{};
    float covered = 0;
    for (int sample = 0; sample < shading.samples; ++sample) {
      const Fragment fragment = shading.fragments[sample * shading.pixel_count + pixel];
      if (!is_finite(fragment.depth)) continue;
      sum = sum + light(fragment.normal, fragment.side, shading.materials[fragment.side / 2].colour);
      covered += 1;
    }
    shading.pixels[pixel] = blend_pixel(sum, covered, shading.samples, shading.backdrop);
  }
}

}  // namespace

void resolve_hits(const Device& device, const RasterWork& work, const ArrayWriter& writer) {
  launch_resolve(device, work, writer);
}

void resolve_hits(const Device& device, const RasterWork& work, const FragmentMerger& merger) {
  launch_resolve(device, work, merger);
}

void shade_pixels(const Device& device, const Shading& shading) {
  shade<<<device.blocks_for(shading.pixel_count, threads_per_block, 64), threads_per_block, 0,
          device.stream()>>>(shading);
}

}  // namespace isolens::kernels::cuda
