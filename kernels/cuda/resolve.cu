// The passes that take a thread to a sample or a pixel.
#include "kernels/cuda/raster_kernels.h"
#include "kernels/cuda/warp.cuh"
#include "kernels/shared/pixel.h"

namespace isolens::kernels::cuda {
namespace {

constexpr int block_width = 32;
constexpr int block_height = 4;
constexpr int threads_per_block = block_width * block_height;

__device__ __forceinline__ Hit to_hit(HitKey key) {
  return {float_from_bits(static_cast<uint32_t>(key >> 32)), static_cast<uint32_t>(key)};
}

/// Threads are laid out over rows of `threads_per_sample` threads for each sample.
dim3 blocks_over(const Viewport& viewport, int threads_per_sample) {
  return {static_cast<unsigned>((viewport.rect.width() * threads_per_sample + block_width - 1) / block_width),
          static_cast<unsigned>((viewport.rect.height() + block_height - 1) / block_height),
          static_cast<unsigned>(viewport.samples)};
}

__device__ __forceinline__ int place_in_row() {
  return static_cast<int>(blockIdx.x * block_width + threadIdx.x);
}

__device__ __forceinline__ Sample sample_in_row(const PixelRect& rect, int column) {
  return {rect.left + column, rect.top + static_cast<int>(blockIdx.y * block_height + threadIdx.y),
          static_cast<int>(blockIdx.z)};
}

// Both also leave the keys and the counters clear, which saves the next batch two launches.

__global__ void __launch_bounds__(threads_per_block, 8)
    write_arrays(const __grid_constant__ RasterWork work, ArrayWriter writer) {
  const Screen& screen = work.screen;
  const int layers = screen.viewport.layers;
  const int layer = place_in_row() % layers;
  const Sample sample = sample_in_row(screen.viewport.rect, place_in_row() / layers);
  if (sample.column >= screen.viewport.rect.right || sample.row >= screen.viewport.rect.bottom) return;
  const size_t offset = screen.offset(sample) * layers + layer;
  if (offset == 0) *work.counters = {};
  const HitKey key = work.keys[offset];
  if (key != no_hit) work.keys[offset] = no_hit;
  writer.write(screen, ProjectAgain(), sample, layer, to_hit(key));
}

template <bool IsLayered>
__global__ void __launch_bounds__(threads_per_block, 8)
    merge_fragments(const __grid_constant__ RasterWork work, FragmentMerger merger) {
  const Screen& screen = work.screen;
  const int layers = IsLayered ? screen.viewport.layers : 1;
  const Sample sample = sample_in_row(screen.viewport.rect, place_in_row());
  if (sample.column >= screen.viewport.rect.right || sample.row >= screen.viewport.rect.bottom) return;
  if (screen.offset(sample) == 0) *work.counters = {};
  HitKey* keys = work.keys + screen.offset(sample) * layers;
  const HitKey nearest = keys[0];
  merger(screen, ProjectAgain(), sample, layers,
         [&](int layer) { return to_hit(IsLayered ? keys[layer] : nearest); });
  if (nearest == no_hit) return;
  for (int layer = 0; layer < layers && (layer == 0 || keys[layer] != no_hit); ++layer) keys[layer] = no_hit;
}

__global__ void __launch_bounds__(threads_per_block) shade(const __grid_constant__ Shading shading) {
  const Viewport& viewport = shading.viewport;
  const int shown = smaller(shading.shown_layers, viewport.layers);
  uint32_t starved_count = 0;
  for (size_t pixel = blockIdx.x * threads_per_block + threadIdx.x; pixel < shading.pixel_count();
       pixel += size_t{gridDim.x} * threads_per_block) {
    Float3 sum{};
    float covered = 0;
    bool is_starved = false;
    for (int sample = 0; sample < viewport.samples; ++sample) {
      const Fragment* front = shading.front(pixel, sample);
      LayerStack stack;
      int layer = 0;
      for (; layer < shown; ++layer) {
        const Fragment fragment = front[layer * viewport.sample_count()];
        if (!is_finite(fragment.depth)) break;
        const Material material = shading.materials[fragment.side / 2];
        stack.add(shading.compositor,
                  light(unpack_normal(fragment.normal), (fragment.side & 1) != 0, material.colour),
                  fragment_alpha(fragment, material));
      }
      sum = sum + stack.colour(shading.compositor);
      covered += stack.coverage();
      is_starved |= layer == shown && lacks_layers(shading, front, stack.clear);
    }
    shading.pixels[pixel] = blend_pixel(sum, covered, viewport.samples, shading.backdrop);
    starved_count += is_starved ? 1 : 0;
  }
  if (shading.starved_pixels == nullptr) return;
  starved_count = warp_inclusive_sum(starved_count);
  if (lane_index() == warp_size - 1) accumulate(*shading.starved_pixels, starved_count);
}

}  // namespace

void resolve_hits(const Device& device, const RasterWork& work, const ArrayWriter& writer) {
  const Viewport& viewport = work.screen.viewport;
  write_arrays<<<blocks_over(viewport, viewport.layers), dim3(block_width, block_height), 0,
                 device.stream()>>>(work, writer);
}

void resolve_hits(const Device& device, const RasterWork& work, const FragmentMerger& merger) {
  const Viewport& viewport = work.screen.viewport;
  const auto merge = viewport.layers > 1 ? merge_fragments<true> : merge_fragments<false>;
  merge<<<blocks_over(viewport, 1), dim3(block_width, block_height), 0, device.stream()>>>(work, merger);
}

void shade_pixels(const Device& device, const Shading& shading) {
  shade<<<device.blocks_for(shading.pixel_count(), threads_per_block, 64), threads_per_block, 0,
          device.stream()>>>(shading);
}

}  // namespace isolens::kernels::cuda
