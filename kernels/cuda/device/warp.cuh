// Small steps that a warp takes together.
#pragma once

#include <type_traits>

#include "kernels/cuda/kernel.h"

namespace isolens::kernels::cuda {

inline constexpr unsigned all_lanes = 0xffffffffU;

__device__ __forceinline__ int lane_index() { return static_cast<int>(threadIdx.x) % warp_size; }
__device__ __forceinline__ int warp_in_block() { return static_cast<int>(threadIdx.x) / warp_size; }
__device__ __forceinline__ uint32_t warp_in_grid() {
  return blockIdx.x * (blockDim.x / warp_size) + warp_in_block();
}
__device__ __forceinline__ uint32_t warps_in_grid() { return gridDim.x * (blockDim.x / warp_size); }

/// How many of the lanes that voted come before this one.
__device__ __forceinline__ int lanes_before(uint32_t votes) {
  return __popc(votes & ((1U << lane_index()) - 1));
}

/// `count` is at most `Turns` for each lane.
template <int Turns>
__device__ __forceinline__ void copy_by_warp(float* to, const float* from, uint32_t count) {
#pragma unroll
  for (int turn = 0; turn < Turns; ++turn) {
    const uint32_t index = turn * warp_size + lane_index();
    if (index < count) to[index] = from[index];
  }
}

/// The sum over this lane and those before it.
template <class T = uint32_t>
__device__ __forceinline__ T warp_inclusive_sum(std::type_identity_t<T> value) {
  for (int step = 1; step < warp_size; step *= 2) {
    const T earlier = __shfl_up_sync(all_lanes, value, step);
    if (lane_index() >= step) value += earlier;
  }
  return value;
}

template <class T>
__device__ __forceinline__ T from_last_lane(T value) {
  return __shfl_sync(all_lanes, value, warp_size - 1);
}

/// Gives every lane the sum over all lanes.
template <class T>
__device__ __forceinline__ T warp_sum(T value) {
  return from_last_lane(warp_inclusive_sum<T>(value));
}

/// The position of the set bit that has `rank` set bits below it.
__device__ __forceinline__ int nth_bit(uint32_t word, int rank) {
  int position = 0;
  for (int width = 16; width > 0; width /= 2) {
    const int below = __popc((word >> position) & ((1U << width) - 1));
    if (rank >= below) {
      rank -= below;
      position += width;
    }
  }
  return position;
}

}  // namespace isolens::kernels::cuda
