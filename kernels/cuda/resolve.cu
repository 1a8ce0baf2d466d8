// The passes that take a thread to a sample or a pixel.
#include "kernels/cuda/raster_kernels.h"
#include "kernels/cuda/warp.cuh"
#include "kernels/shared/shade/pixel.h"
#include "kernels/shared/shade/style.h"

namespace isolens::kernels::cuda {
namespace {

constexpr int block_width = warp_size;
constexpr int block_height = 4;
constexpr int threads_per_block = block_width * block_height;

constexpr int slots_per_warp = 128;

/// A warp takes `per_warp` of the `per_sample` items for each sample of a row.
dim3 blocks_over(const Viewport& viewport, int per_sample, int per_warp) {
  return {static_cast<unsigned>((viewport.rect.width() * per_sample + per_warp - 1) / per_warp),
          static_cast<unsigned>((viewport.rect.height() + block_height - 1) / block_height),
          static_cast<unsigned>(viewport.samples)};
}

__device__ __forceinline__ Sample sample_in_row(const PixelRect& rect, int column) {
  return {rect.left + column, rect.top + static_cast<int>(blockIdx.y * block_height + threadIdx.y),
          static_cast<int>(blockIdx.z)};
}

// Both also leave the keys and the counters clear, which saves the next batch two launches.

/// A warp's slots. It lists those in use, so that no lane idles on an empty one, and writes whole lines.
struct StagedSlots {
  Float3 bary[slots_per_warp];
  float dists[slots_per_warp];
  uint32_t primitives[slots_per_warp];
  uint8_t used[slots_per_warp];
};

__global__ void __launch_bounds__(threads_per_block, 8)
    write_arrays(const __grid_constant__ RasterWork work, ArrayWriter writer) {
  constexpr int turns = slots_per_warp / warp_size;
  __shared__ StagedSlots all_staged[block_height];
  StagedSlots& staged = all_staged[threadIdx.y];
  const Screen& screen = work.screen;
  const Sample row_start = sample_in_row(screen.viewport.rect, 0);
  if (row_start.row >= screen.viewport.rect.bottom) return;
  const auto layers = static_cast<uint32_t>(screen.viewport.layers);
  const uint32_t first = blockIdx.x * slots_per_warp;
  const uint32_t count = smaller<uint32_t>(screen.viewport.rect.width() * layers - first, slots_per_warp);
  const size_t first_slot = screen.offset(row_start) * layers + first;
  if (first_slot + threadIdx.x == 0) *work.counters = {};

  HitKey* places[turns];
  HitKey keys[turns];
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const uint32_t step = turn * warp_size + threadIdx.x;
    places[turn] = work.keys + (first + step) % layers * work.layer_size + screen.offset(row_start) +
                   (first + step) / layers;
    keys[turn] = step < count ? *places[turn] : no_hit;
  }
  uint32_t used_count = 0;
#pragma unroll
  for (int turn = 0; turn < turns; ++turn) {
    const uint32_t step = turn * warp_size + threadIdx.x;
    const uint32_t votes = __ballot_sync(all_lanes, keys[turn] != no_hit);
    if (step < count) writer.store_hit(first_slot + step, to_hit(keys[turn]));
    staged.bary[step] = ArrayWriter::nowhere().bary;
    staged.dists[step] = ArrayWriter::nowhere().distance;
    staged.primitives[step] = to_hit(keys[turn]).primitive;
    if (keys[turn] != no_hit) {
      *places[turn] = no_hit;
      staged.used[used_count + lanes_before(votes)] = static_cast<uint8_t>(step);
    }
    used_count += __popc(votes);
  }
  __syncwarp();
  for (uint32_t rank = threadIdx.x; rank < used_count; rank += warp_size) {
    const uint32_t step = staged.used[rank];
    const ArrayWriter::Place place =
        ArrayWriter::place_on(screen, staged.primitives[step],
                              sample_in_row(screen.viewport.rect, static_cast<int>((first + step) / layers)));
    staged.bary[step] = place.bary;
    staged.dists[step] = place.distance;
  }
  __syncwarp();
  copy_by_warp<turns>(writer.arrays.dists + first_slot, staged.dists, count);
  if (screen.batch.primitive != Primitive::triangles) return;
  copy_by_warp<3 * turns>(reinterpret_cast<float*>(writer.arrays.bary + first_slot),
                          reinterpret_cast<const float*>(staged.bary), 3 * count);
}

template <bool IsLayered>
__global__ void __launch_bounds__(threads_per_block, 8)
    merge_fragments(const __grid_constant__ RasterWork work, FragmentMerger merger) {
  const Screen& screen = work.screen;
  const int layers = IsLayered ? screen.viewport.layers : 1;
  const Sample sample =
      sample_in_row(screen.viewport.rect, static_cast<int>(blockIdx.x * block_width + threadIdx.x));
  if (sample.column >= screen.viewport.rect.right || sample.row >= screen.viewport.rect.bottom) return;
  if (screen.offset(sample) == 0) *work.counters = {};
  HitKey* keys = work.keys + screen.offset(sample);
  const HitKey nearest = keys[0];
  const auto hit_in = [&](int layer) { return to_hit(IsLayered ? keys[layer * work.layer_size] : nearest); };
  merger.merge(screen, sample, layers, hit_in,
               [&](int layer) { return merger.describe(screen, sample, hit_in(layer)); });
  if (nearest == no_hit) return;
  for (int layer = 0; layer < layers && (layer == 0 || keys[layer * work.layer_size] != no_hit); ++layer)
    keys[layer * work.layer_size] = no_hit;
}

template <bool IsStyled>
__global__ void __launch_bounds__(threads_per_block) shade(const __grid_constant__ Shading shading) {
  const Viewport& viewport = shading.viewport;
  const int shown = smaller(shading.shown_layers, viewport.layers);
  uint32_t starved_count = 0;
  for (size_t pixel = blockIdx.x * threads_per_block + threadIdx.x; pixel < shading.pixel_count();
       pixel += size_t{gridDim.x} * threads_per_block) {
    const int column = viewport.rect.left + static_cast<int>(pixel) % viewport.rect.width();
    const int row =
        viewport.rect.top + shading.margin_above + static_cast<int>(pixel) / viewport.rect.width();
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
        Finish finish{material.colour, fragment_alpha(fragment, material)};
        if (IsStyled)
          apply_style(shading, front + layer * viewport.sample_count(), column, row, layer == 0, finish);
        const Float3 lit = light(unpack_normal(fragment.normal), (fragment.side & 1) != 0, finish.colour);
        stack.add(shading.compositor, IsStyled ? finished_colour(finish, lit, shading.backdrop) : lit,
                  finish.alpha);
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
  write_arrays<<<blocks_over(viewport, viewport.layers, slots_per_warp), dim3(block_width, block_height), 0,
                 device.stream()>>>(work, writer);
}

void resolve_hits(const Device& device, const RasterWork& work, const FragmentMerger& merger) {
  const Viewport& viewport = work.screen.viewport;
  const auto merge = viewport.layers > 1 ? merge_fragments<true> : merge_fragments<false>;
  merge<<<blocks_over(viewport, 1, block_width), dim3(block_width, block_height), 0, device.stream()>>>(
      work, merger);
}

void shade_pixels(const Device& device, const Shading& shading) {
  const auto kernel = shading.style != nullptr ? shade<true> : shade<false>;
  kernel<<<device.blocks_for(shading.pixel_count(), threads_per_block, 64), threads_per_block, 0,
           device.stream()>>>(shading);
}

}  // namespace isolens::kernels::cuda
