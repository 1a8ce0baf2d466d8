// A coarse copy of the last layer's depths, by which a hidden primitive is dropped before it is drawn.
//
// The warps that draw also keep it up to date. Depths only ever fall, so a stale limit is merely less sharp.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {

/// Each warp of the grid takes the next four squares, over and over the image. With more samples to read,
/// fewer blocks take part.
__device__ __forceinline__ void refresh_some_limits(const RasterWork& work) {
  const PixelRect& rect = work.screen.viewport.rect;
  const auto samples = static_cast<uint32_t>(work.screen.viewport.samples);
  if (blockIdx.x % samples != 0) return;
  const uint32_t square =
      (blockIdx.x / samples * blockDim.x + threadIdx.x) / limit_side % (work.limit_columns * work.limit_rows);
  const int top = static_cast<int>(square / work.limit_columns) * limit_side;
  const int column =
      smaller(static_cast<int>(square % work.limit_columns) * limit_side + lane_index() % limit_side,
              rect.width() - 1);
  const HitKey* keys = work.keys + (work.screen.viewport.layers - 1) * work.layer_size + column;
  uint32_t farthest = 0;
  for (uint32_t sample = 0; sample < samples; ++sample, keys += rect.area()) {
#pragma unroll
    for (int row = 0; row < limit_side; ++row) {
      const HitKey key = keys[smaller(top + row, rect.height() - 1) * rect.width()];
      farthest = larger(farthest, static_cast<uint32_t>(key >> 32));
    }
  }
  for (int step = 1; step < limit_side; step *= 2)
    farthest = larger(farthest, __shfl_xor_sync(all_lanes, farthest, step));
  if (lane_index() % limit_side == 0) work.limits[square] = farthest;
}

/// Tests a primitive that has no fragment outside `area`, or nearer than `nearest`.
__device__ __forceinline__ bool may_be_seen(const RasterWork& work, const PixelRect& area, float nearest) {
  if (area.empty()) return false;
  if (work.limits == nullptr) return true;
  const PixelRect& rect = work.screen.viewport.rect;
  const auto square = [](int pixel) { return static_cast<uint32_t>(pixel) / limit_side; };
  const uint32_t left = square(area.left - rect.left);
  const uint32_t top = square(area.top - rect.top);
  const uint32_t across = square(area.right - 1 - rect.left) - left;
  const uint32_t down = square(area.bottom - 1 - rect.top) - top;
  if ((across | down) > 1) return true;
  const uint32_t* upper = work.limits + (top * work.limit_columns + left);
  const uint32_t* lower = upper + down * work.limit_columns;
  return bits_of(larger(nearest, 0.0F)) <=
         larger(larger(upper[0], upper[across]), larger(lower[0], lower[across]));
}

}  // namespace isolens::kernels::cuda
