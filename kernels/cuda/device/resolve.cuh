// The passes that turn each sample's nearest hits into what the caller asked for.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {

__device__ __forceinline__ Sample sample_in_row(const PixelRect& rect, int column) {
  return {rect.left + column, rect.top + static_cast<int>(blockIdx.y * warps_per_block + threadIdx.y),
          static_cast<int>(blockIdx.z)};
}

// Both passes also leave the keys and the counters clear, which saves the next batch two launches.

/// A warp's slots. It lists those in use, so that no lane idles on an empty one, and writes whole lines.
struct StagedSlots {
  Float3 bary[resolved_slots_per_warp];
  float dists[resolved_slots_per_warp];
  uint32_t primitives[resolved_slots_per_warp];
  uint8_t used[resolved_slots_per_warp];
};

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    write_arrays(const __grid_constant__ RasterWork work, ArrayWriter writer) {
  constexpr int turns = resolved_slots_per_warp / warp_size;
  __shared__ StagedSlots all_staged[warps_per_block];
  StagedSlots& staged = all_staged[threadIdx.y];
  const Screen& screen = work.screen;
  const Sample row_start = sample_in_row(screen.viewport.rect, 0);
  if (row_start.row >= screen.viewport.rect.bottom) return;
  const auto layers = static_cast<uint32_t>(screen.viewport.layers);
  const uint32_t first = blockIdx.x * resolved_slots_per_warp;
  const uint32_t count =
      smaller<uint32_t>(screen.viewport.rect.width() * layers - first, resolved_slots_per_warp);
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
__device__ __forceinline__ void merge_fragments(const RasterWork& work, const FragmentMerger& merger) {
  const Screen& screen = work.screen;
  const int layers = IsLayered ? screen.viewport.layers : 1;
  const Sample sample =
      sample_in_row(screen.viewport.rect, static_cast<int>(blockIdx.x * warp_size + threadIdx.x));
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

/// Describing mostly waits for its loads, so it gains from more warps. Turing has room for no more.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
inline constexpr int resident_describing_blocks = 10;
#else
inline constexpr int resident_describing_blocks = resident_raster_blocks;
#endif

/// With one layer and no earlier batch, there is nothing to merge, and a warp writes its fragments as whole
/// lines.
extern "C" __global__ void __launch_bounds__(threads_per_block, resident_describing_blocks)
    describe_one_layer(const __grid_constant__ RasterWork work, FragmentMerger merger) {
  __shared__ Fragment all_staged[warps_per_block][warp_size];
  Fragment* const staged = all_staged[threadIdx.y];
  const Screen& screen = work.screen;
  const PixelRect& rect = screen.viewport.rect;
  const Sample first = sample_in_row(rect, static_cast<int>(blockIdx.x * warp_size));
  if (first.row >= rect.bottom) return;
  const size_t offset = screen.offset(first);
  if (offset + threadIdx.x == 0) *work.counters = {};
  const uint32_t count = smaller(rect.right - first.column, warp_size);
  const HitKey key = threadIdx.x < count ? work.keys[offset + threadIdx.x] : no_hit;
  Fragment fragment{INFINITY, 0, 0, 0};
  if (key != no_hit) {
    work.keys[offset + threadIdx.x] = no_hit;
    fragment = merger.describe(screen, {first.column + lane_index(), first.row, first.index}, to_hit(key));
  }
  store(staged[threadIdx.x], fragment);
  __syncwarp();
  constexpr int words = sizeof(Fragment) / sizeof(float);
  copy_by_warp<words>(&merger.fragments[offset].depth, &staged->depth, words * count);
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    merge_one_layer(const __grid_constant__ RasterWork work, FragmentMerger merger) {
  merge_fragments<false>(work, merger);
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    merge_layers(const __grid_constant__ RasterWork work, FragmentMerger merger) {
  merge_fragments<true>(work, merger);
}

}  // namespace isolens::kernels::cuda
