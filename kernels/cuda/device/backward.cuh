// The two backward passes for which a thread to each element would waste most lanes or most of each request.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/job_kernels.h"

namespace isolens::kernels::cuda {

/// Many slots are unused, so a warp first lists those that are not.
extern "C" __global__ void __launch_bounds__(threads_per_block)
    raster_backward(const __grid_constant__ RasterBackward job, size_t count) {
  __shared__ uint8_t lists[warps_per_block][backward_slots_per_warp];
  uint8_t* used = lists[warp_in_block()];
  for (size_t first = size_t{warp_in_grid()} * backward_slots_per_warp; first < count;
       first += size_t{warps_in_grid()} * backward_slots_per_warp) {
    int used_count = 0;
#pragma unroll
    for (int turn = 0; turn < backward_slots_per_warp / warp_size; ++turn) {
      const int step = turn * warp_size + lane_index();
      const bool is_used = first + step < count && job.index[first + step] >= 0;
      const uint32_t votes = __ballot_sync(all_lanes, is_used);
      if (is_used) used[used_count + lanes_before(votes)] = static_cast<uint8_t>(step);
      used_count += __popc(votes);
    }
    __syncwarp();
    for (int place = lane_index(); place < used_count; place += warp_size) job(first + used[place]);
    __syncwarp();
  }
}

/// A block stages its pixels' slots, so that they are read and written in whole lines, and a feature's
/// channels are added by neighbouring lanes, in one request.
template <class Feature>
__device__ __forceinline__ void composite_backward(const CompositeBackward<Feature>& job, size_t count) {
  __shared__ int32_t index[staged_slots];
  // The weights start as the alphas.
  __shared__ float weights[staged_slots];
  __shared__ float of_alphas[staged_slots];
  const auto layers = static_cast<uint32_t>(job.inputs.layers.layers);
  const auto channels = static_cast<uint32_t>(job.inputs.channels);
  const uint32_t stride = staged_stride(job.inputs.layers.layers);
  const size_t most = staged_pixels(job.inputs.layers.layers);
  const auto staged = [&](uint32_t slot) { return slot + slot / layers * (stride - layers); };

  for (size_t first = blockIdx.x * most; first < count; first += gridDim.x * most) {
    const auto pixels = static_cast<uint32_t>(smaller(most, count - first));
    for (uint32_t slot = threadIdx.x; slot < pixels * layers; slot += threads_per_block) {
      index[staged(slot)] = job.inputs.layers.index[first * layers + slot];
      weights[staged(slot)] = job.inputs.alphas[first * layers + slot];
    }
    __syncthreads();
    if (threadIdx.x < pixels) {
      const uint32_t front = threadIdx.x * stride;
      job.sweep(first + threadIdx.x, index + front, weights + front, of_alphas + front,
                [&](int layer, float weight) { weights[front + layer] = weight; });
    }
    __syncthreads();
    for (uint32_t slot = threadIdx.x; slot < pixels * layers; slot += threads_per_block)
      job.of_alphas[first * layers + slot] = of_alphas[staged(slot)];

    const uint32_t sharers = smaller<uint32_t>(channels, threads_per_block);
    const uint32_t teams = threads_per_block / sharers;
    if (threadIdx.x < teams * sharers) {
      for (uint32_t slot = threadIdx.x / sharers; slot < pixels * layers; slot += teams) {
        const int32_t feature = index[staged(slot)];
        if (feature < 0) continue;
        for (uint32_t channel = threadIdx.x % sharers; channel < channels; channel += sharers)
          job.add_to_feature(first + slot / layers, feature, channel, weights[staged(slot)]);
      }
    }
    __syncthreads();
  }
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    composite_backward_float(const __grid_constant__ CompositeBackward<float> job, size_t count) {
  composite_backward(job, count);
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    composite_backward_half(const __grid_constant__ CompositeBackward<Half> job, size_t count) {
  composite_backward(job, count);
}

}  // namespace isolens::kernels::cuda
