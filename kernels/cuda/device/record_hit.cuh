// Keeping the nearest hits of a sample, while any number of threads offer theirs.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {

/// Each exchange leaves the lesser key in a layer and carries the greater one on, so the layers end up
/// sorted. A layer's key only ever falls, so one that reads as nearer, however stale the reading, can be
/// passed over.
__device__ __forceinline__ void insert(HitKey* front, size_t layer_size, int layers, HitKey key) {
  if (front[(layers - 1) * layer_size] < key) return;
  int layer = 0;
  for (int left = layers - 1; left > 0;) {
    const int half = left / 2;
    const bool is_behind = front[(layer + half) * layer_size] < key;
    layer += is_behind ? half + 1 : 0;
    left = is_behind ? left - half - 1 : half;
  }
  for (; layer < layers - 1; ++layer) {
    key = larger(atomicMin(front + layer * layer_size, key), key);
    if (key == no_hit) return;
  }
  atomicMin(front + layer * layer_size, key);
}

template <bool MayBeLayered = true>
__device__ __forceinline__ void record(const RasterWork& work, size_t offset, float depth,
                                       uint32_t primitive) {
  if (!work.screen.keeps(depth)) return;
  const HitKey key = to_key({depth, primitive});
  const int layers = work.screen.viewport.layers;
  if (MayBeLayered && layers > 1) {
    insert(work.keys + offset, work.layer_size, layers, key);
  } else {
    atomicMin(work.keys + offset, key);
  }
}

/// The warp steps over the area in blocks of 8 x 4 samples.
template <class Visit>
__device__ __forceinline__ void for_each_sample(const PixelRect& area, int sample, Visit visit) {
  for (int row = area.top + lane_index() / 8; row < area.bottom; row += 4) {
    for (int column = area.left + lane_index() % 8; column < area.right; column += 8)
      visit(Sample{column, row, sample});
  }
}

}  // namespace isolens::kernels::cuda
