// Keeping the nearest hits of a sample, while any number of threads offer theirs.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/raster_kernels.h"
#include "kernels/shared/maths/atomics.h"

namespace isolens::kernels::cuda {

/// Swaps `key` for what a slot holds if it belongs in front, and returns the one that is left over.
__device__ __noinline__ inline HitKey settle_tie(const PrimitiveOrder order, HitKey* slot, HitKey key) {
  for (HitKey held = load_shared(*slot); is_in_front(order, key, held);) {
    const HitKey found = atomicCAS(slot, held, key);
    if (found == held) return held;
    held = found;
  }
  return key;
}

/// Leaves the nearer of two hits in a slot, and returns the other. In a partial mesh the lesser key may be
/// the wrong winner of a tie, but whichever thread holds the right one then puts it back.
__device__ __forceinline__ HitKey exchange(const PrimitiveOrder& order, HitKey* slot, HitKey key) {
  const HitKey held = atomicMin(slot, key);
  const HitKey greater = larger(held, key);
  return order.ranks != nullptr && have_equal_depths(held, key) ? settle_tie(order, slot, greater) : greater;
}

/// Does `exchange` for the last layer. A whole mesh need not wait for what the slot held.
__device__ __forceinline__ void offer(const PrimitiveOrder& order, HitKey* slot, HitKey key) {
  if (order.ranks == nullptr) {
    atomicMin(slot, key);
  } else {
    exchange(order, slot, key);
  }
}

/// Each exchange carries the farther hit on, so the layers end up sorted. A layer's depth only ever falls, so
/// one that reads as nearer, however stale the reading, can be passed over.
__device__ __forceinline__ void insert(const PrimitiveOrder& order, HitKey* front, size_t layer_size,
                                       int layers, HitKey key) {
  const auto is_nearer = [&](int layer) { return front[layer * layer_size] >> 32 < key >> 32; };
  // Each turn reads three layers at once, since the waits for them cost more than the reads.
  int layer = 0;
  for (int end = layers; layer < end;) {
    const int third = (end - layer + 2) / 3;
    const int last = end - 1;
    const int passed = (is_nearer(layer + third - 1) ? 1 : 0) +
                       (is_nearer(smaller(layer + 2 * third - 1, last)) ? 1 : 0) + (is_nearer(last) ? 1 : 0);
    layer = smaller(layer + passed * third, end);
    end = smaller(layer + third - 1, end);
  }
  if (layer == layers) return;
  for (; layer < layers - 1; ++layer) {
    key = exchange(order, front + layer * layer_size, key);
    if (key == no_hit) return;
  }
  offer(order, front + layer * layer_size, key);
}

template <bool MayBeLayered = true, bool MayHaveRanks = true>
__device__ __forceinline__ void record(const RasterWork& work, size_t offset, float depth,
                                       uint32_t primitive) {
  if (!work.screen.keeps(depth)) return;
  const HitKey key = to_key({depth, primitive});
  const int layers = work.screen.viewport.layers;
  if (MayBeLayered && layers > 1) {
    insert(work.screen.order, work.keys + offset, work.layer_size, layers, key);
  } else {
    offer(MayHaveRanks ? work.screen.order : PrimitiveOrder{}, work.keys + offset, key);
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
