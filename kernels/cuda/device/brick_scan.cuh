// The passes that take a thread to a brick and a block to a group of bricks.
#pragma once

#include "kernels/cuda/brick_kernels.h"
#include "kernels/cuda/device/warp.cuh"
#include "kernels/shared/cubes/brick_count.h"

namespace isolens::kernels::cuda {

inline constexpr int warps_per_group = brick_group_size / warp_size;

extern "C" __global__ void __launch_bounds__(brick_group_size)
    select_bricks(const __grid_constant__ BrickWork work) {
  __shared__ uint32_t active_in_warp[warps_per_group];
  __shared__ uint32_t first_slot;

  const uint32_t brick = blockIdx.x * brick_group_size + threadIdx.x;
  const bool is_active =
      brick < work.brick_count && may_hold_surface(work.extraction, brick, work.ranges[brick]);
  const uint32_t votes = __ballot_sync(all_lanes, is_active);
  if (lane_index() == 0) active_in_warp[warp_in_block()] = __popc(votes);
  __syncthreads();
  const uint32_t of_warp = lane_index() < warps_per_group ? active_in_warp[lane_index()] : 0;
  const uint32_t through_warp = warp_inclusive_sum(of_warp);
  const uint32_t active_count = from_last_lane(through_warp);
  const uint32_t rank = __shfl_sync(all_lanes, through_warp - of_warp, warp_in_block()) + lanes_before(votes);
  if (threadIdx.x == 0) {
    first_slot = atomicAdd(&work.counters->selected, active_count);
    work.group_sizes[blockIdx.x] = {};
  }
  __syncthreads();
  if (brick <= work.brick_count) work.firsts[brick] = {};
  if (brick < work.brick_count) work.slots[brick] = is_active ? first_slot + rank : no_slot;
  if (is_active) work.active_bricks[first_slot + rank] = brick;
}

struct WideSize {
  uint64_t vertices, faces;

  __device__ WideSize operator+(const WideSize& other) const {
    return {vertices + other.vertices, faces + other.faces};
  }
  __device__ WideSize sum_over_warp() const { return {warp_sum(vertices), warp_sum(faces)}; }
};

__device__ inline void publish_totals(const BrickWork& work, const WideSize& total,
                                      const MeshSize& narrow_total) {
  const uint32_t selected = work.counters->selected;
  const bool fits = selected <= work.slot_capacity && total.vertices <= work.mesh_capacity.vertices &&
                    total.faces <= work.mesh_capacity.faces;
  *work.counters = {0, fits ? selected : 0};
  if (work.mesh_size != nullptr) *work.mesh_size = fits ? narrow_total : MeshSize{};
  *work.needs = {total.vertices, total.faces, selected};
}

/// Each block sums the earlier groups for itself: there are few, and it saves a launch.
extern "C" __global__ void __launch_bounds__(brick_group_size)
    scan_bricks(const __grid_constant__ BrickWork work) {
  __shared__ WideSize earlier_in_warp[warps_per_group];
  __shared__ uint2 own_in_warp[warps_per_group];

  const uint32_t brick = blockIdx.x * brick_group_size + threadIdx.x;
  const MeshSize own = brick < work.brick_count ? work.firsts[brick] : MeshSize{};
  WideSize earlier{};
  for (uint32_t group = threadIdx.x; group < blockIdx.x; group += brick_group_size) {
    earlier = earlier + WideSize{work.group_sizes[group].vertices, work.group_sizes[group].faces};
  }
  earlier = earlier.sum_over_warp();
  // One group's sums fit 32 bits, since a brick has fewer than 2^16 vertices and as many faces.
  const MeshSize through_own{warp_inclusive_sum(own.vertices), warp_inclusive_sum(own.faces)};
  if (lane_index() == warp_size - 1) {
    earlier_in_warp[warp_in_block()] = earlier;
    own_in_warp[warp_in_block()] = {through_own.vertices, through_own.faces};
  }
  __syncthreads();

  // Each lane now brings what one warp of the block found.
  WideSize before = lane_index() < warps_per_group ? earlier_in_warp[lane_index()] : WideSize{};
  if (lane_index() < warp_in_block())
    before = before + WideSize{own_in_warp[lane_index()].x, own_in_warp[lane_index()].y};
  const WideSize end = before.sum_over_warp() + WideSize{through_own.vertices, through_own.faces};
  const MeshSize first{static_cast<uint32_t>(end.vertices) - own.vertices,
                       static_cast<uint32_t>(end.faces) - own.faces};
  if (brick <= work.brick_count) work.firsts[brick] = first;
  if (brick == work.brick_count) publish_totals(work, end, first);
}

}  // namespace isolens::kernels::cuda
