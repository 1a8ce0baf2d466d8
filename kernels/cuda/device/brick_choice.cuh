// The passes that choose the bricks of each round. The order of the lists varies, and reaches no pixel.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/visible_kernels.h"
#include "kernels/shared/raster/brick_bounds.h"

namespace isolens::kernels::cuda {

inline constexpr uint32_t all_cubes = (1U << cubes_per_brick) - 1;

/// The whole block calls this, and each thread that `adds` puts its brick at the end of the list.
__device__ __forceinline__ void append(ListedBrick* list, uint32_t& count, bool adds, ListedBrick brick) {
  __shared__ uint32_t of_block, first_of_block;
  if (threadIdx.x == 0) of_block = 0;
  if (__syncthreads_or(adds) == 0) return;
  const uint32_t votes = __ballot_sync(all_lanes, adds);
  const uint32_t first =
      __shfl_sync(all_lanes, lane_index() == 0 ? atomicAdd(&of_block, __popc(votes)) : 0, 0);
  __syncthreads();
  if (threadIdx.x == 0) first_of_block = atomicAdd(&count, of_block);
  __syncthreads();
  if (adds) list[first_of_block + first + lanes_before(votes)] = brick;
}

extern "C" __global__ void __launch_bounds__(listing_threads)
    list_bricks_in_view(const __grid_constant__ VisibleWork work) {
  uint32_t active = 0;
  for (uint32_t first = blockIdx.x * listing_threads; first < work.brick_count;
       first += gridDim.x * listing_threads) {
    const uint32_t brick = first + threadIdx.x;
    const bool is_active =
        brick < work.brick_count && may_hold_surface(work.extraction, brick, work.ranges[brick]);
    active += __syncthreads_count(is_active);
    append(work.in_view, work.counters->in_view,
           is_active && !bounds_of_cubes(work.screen, work.extraction, work.extraction.grid.origin(brick), 0,
                                         cubes_per_brick, work.edits.reach())
                             .area.empty(),
           {brick, all_cubes});
  }
  if (threadIdx.x == 0) accumulate(work.counters->active, active);
}

/// The squares of `side` pixels that hold an area, counted from the corner of the viewport's rectangle.
__device__ __forceinline__ PixelRect squares_of(const VisibleWork& work, const PixelRect& area,
                                                uint32_t side) {
  const PixelRect& rect = work.screen.viewport.rect;
  const auto square = [&](int pixel) { return static_cast<int>(static_cast<uint32_t>(pixel) / side); };
  return {square(area.left - rect.left), square(area.top - rect.top), square(area.right - 1 - rect.left) + 1,
          square(area.bottom - 1 - rect.top) + 1};
}

/// Tells whether a box begins in front of any estimate around it.
__device__ __forceinline__ bool is_likely_seen(const VisibleWork& work, const ScreenBounds& bounds) {
  // A large box is judged from this many estimates each way.
  constexpr int most_estimates = 8;
  const PixelRect squares = squares_of(work, bounds.area, work.estimate_spacing);
  const int across = squares.width() / most_estimates + 1;
  for (int row = squares.top; row <= squares.bottom; row += squares.height() / most_estimates + 1) {
    float farthest = 0;
#pragma unroll
    for (int i = 0; i < most_estimates; ++i)
      farthest = larger(work.estimates.at(smaller(squares.left + i * across, squares.right), row), farthest);
    if (farthest >= bounds.nearest) return true;
  }
  return false;
}

/// Tells whether a box begins in front of what the first round drew, anywhere within its bounds.
__device__ __forceinline__ bool is_uncovered(const VisibleWork& work, const ScreenBounds& bounds) {
  constexpr int side = limits_per_coarse;
  const PixelRect coarse = squares_of(work, bounds.area, warp_size);
  const PixelRect squares = squares_of(work, bounds.area, limit_side);
  for (int row = coarse.top; row < coarse.bottom; ++row) {
    for (int column = coarse.left; column < coarse.right; ++column) {
      if (work.coarse_limits.at(column, row) < bounds.nearest) continue;
      const PixelRect fine =
          squares.overlap({column * side, row * side, (column + 1) * side, (row + 1) * side});
      float farthest = 0;
#pragma unroll
      for (int i = 0; i < side * side; ++i) {
        farthest = larger(work.limits.at(smaller(fine.left + i % side, fine.right - 1),
                                         smaller(fine.top + i / side, fine.bottom - 1)),
                          farthest);
      }
      if (farthest >= bounds.nearest) return true;
    }
  }
  return false;
}

/// A thread takes each cube of a brick.
extern "C" __global__ void __launch_bounds__(threads_per_block)
    choose_bricks(const __grid_constant__ VisibleWork work, Round round) {
  constexpr int bricks_per_block = threads_per_block / cubes_per_brick;
  // After an overflow the picture has holes, which would call for every brick behind them.
  if (!VisibleCounters::fits(work.counters->allocated, work.output.capacity)) return;
  const uint32_t count = work.counters->in_view;
  const int cube = lane_index() % cubes_per_brick;
  uint32_t chosen_cubes = 0;
  for (uint32_t first = blockIdx.x * bricks_per_block; first < count; first += gridDim.x * bricks_per_block) {
    const uint32_t place = first + threadIdx.x / cubes_per_brick;
    const auto [brick, cubes] = place < count ? work.in_view[place] : ListedBrick{};
    bool is_seen = false;
    if ((cubes >> cube & 1) != 0) {
      const ScreenBounds bounds = bounds_of_cubes(
          work.screen, work.extraction, work.extraction.grid.origin(brick), cube, 1, work.edits.reach());
      is_seen = !bounds.area.empty() &&
                (round == Round::estimated ? is_likely_seen(work, bounds) : is_uncovered(work, bounds));
    }
    const uint32_t seen_cubes = __ballot_sync(all_lanes, is_seen) >> lane_index() & all_cubes;
    const bool is_chosen = cube == 0 && seen_cubes != 0;
    if (is_chosen) work.in_view[place].cubes = cubes ^ seen_cubes;
    append(work.chosen, work.counters->chosen[static_cast<int>(round)], is_chosen, {brick, seen_cubes});
    chosen_cubes += __syncthreads_count(is_seen);
  }
  if (threadIdx.x == 0) accumulate(work.counters->chosen_cubes, chosen_cubes);
}

/// A block takes each coarse square, and each of its warps a row of fine ones.
extern "C" __global__ void __launch_bounds__(threads_per_block)
    find_limits(const __grid_constant__ VisibleWork work, const HitKey* keys,
                RasterCounters* raster_counters) {
  static_assert(warps_per_block == limits_per_coarse);
  __shared__ float of_warp[warps_per_block];
  if (blockIdx.x + blockIdx.y + threadIdx.x == 0) {
    *raster_counters = {};
    work.counters->vertices.first = work.counters->vertices.end;
    work.counters->primitives.first = work.counters->primitives.end;
  }
  const Viewport& viewport = work.screen.viewport;
  const int column = static_cast<int>(blockIdx.x) * warp_size + lane_index();
  const int square_row = static_cast<int>(blockIdx.y) * limits_per_coarse + warp_in_block();
  const HitKey* const last_layer = keys + (viewport.layers - 1) * viewport.sample_count();
  // Depths are not negative, so they sort as their bits do. Those of no_hit come last.
  uint32_t farthest = 0;
  for (int sample = 0; sample < viewport.samples; ++sample) {
    const auto offset_of = [&](int row) {
      return sample * viewport.rect.area() +
             smaller(square_row * limit_side + row, viewport.rect.height() - 1) * viewport.rect.width() +
             smaller(column, viewport.rect.width() - 1);
    };
    uint32_t depths[limit_side];
#pragma unroll
    for (int row = 0; row < limit_side; ++row) depths[row] = last_layer[offset_of(row)] >> 32;
#pragma unroll
    for (int row = 0; row < limit_side; ++row) {
      const float earlier = work.fragments != nullptr
                                ? depth_of_last_layer(viewport, work.fragments + offset_of(row))
                                : INFINITY;
      farthest = larger(smaller(depths[row], bits_of(earlier)), farthest);
    }
  }
  for (int step = 1; step < warp_size; step *= 2) {
    if (step == limit_side && column % limit_side == 0)
      work.limits.at(column / limit_side, square_row) = float_from_bits(farthest);
    farthest = larger(farthest, __shfl_xor_sync(all_lanes, farthest, step));
  }
  if (lane_index() == 0) of_warp[warp_in_block()] = float_from_bits(farthest);
  __syncthreads();
  if (threadIdx.x != 0) return;
  work.coarse_limits.at(static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)) =
      larger(larger(of_warp[0], of_warp[1]), larger(of_warp[2], of_warp[3]));
}

extern "C" __global__ void report_counters(const VisibleCounters* counters, VisibleReport* on_host) {
  *on_host = {counters->allocated, counters->active, counters->chosen_cubes, counters->primitives.end};
}

}  // namespace isolens::kernels::cuda
