// The two backward passes for which a thread to each element would waste most lanes or most of each request.
#include "kernels/cuda/elements.h"
#include "kernels/cuda/warp.cuh"
#include "kernels/shared/gradients/raster_backward.h"
#include "kernels/shared/shade/composite.h"

namespace isolens::kernels::cuda {
namespace {

constexpr int threads_per_block = 128;
constexpr int warps_per_block = threads_per_block / warp_size;
constexpr int slots_per_warp = 256;

/// Many slots are unused, so a warp first lists those that are not.
__global__ void __launch_bounds__(threads_per_block)
    each_used_slot(const __grid_constant__ RasterBackward kernel, size_t count) {
  __shared__ uint8_t lists[warps_per_block][slots_per_warp];
  uint8_t* used = lists[warp_in_block()];
  for (size_t first = size_t{warp_in_grid()} * slots_per_warp; first < count;
       first += size_t{warps_in_grid()} * slots_per_warp) {
    int used_count = 0;
#pragma unroll
    for (int turn = 0; turn < slots_per_warp / warp_size; ++turn) {
      const int step = turn * warp_size + lane_index();
      const bool is_used = first + step < count && kernel.index[first + step] >= 0;
      const uint32_t votes = __ballot_sync(all_lanes, is_used);
      if (is_used) used[used_count + lanes_before(votes)] = static_cast<uint8_t>(step);
      used_count += __popc(votes);
    }
    __syncwarp();
    for (int place = lane_index(); place < used_count; place += warp_size) kernel(first + used[place]);
    __syncwarp();
  }
}

constexpr int staged_slots = 9 * threads_per_block;

/// An odd distance between pixels keeps their threads in different banks.
__host__ __device__ uint32_t staged_stride(int layers) { return static_cast<uint32_t>(layers) | 1; }
__host__ __device__ uint32_t staged_pixels(int layers) {
  return smaller<uint32_t>(threads_per_block, staged_slots / staged_stride(layers));
}

/// A block stages its pixels' slots, so that they are read and written in whole lines, and a feature's
/// channels are added by neighbouring lanes, in one request.
template <class Feature>
__global__ void __launch_bounds__(threads_per_block)
    each_staged_pixel(const __grid_constant__ CompositeBackward<Feature> kernel, size_t count) {
  __shared__ int32_t index[staged_slots];
  // Alphas at first.
  __shared__ float weights[staged_slots];
  __shared__ float of_alphas[staged_slots];
  const auto layers = static_cast<uint32_t>(kernel.inputs.layers.layers);
  const auto channels = static_cast<uint32_t>(kernel.inputs.channels);
  const uint32_t stride = staged_stride(kernel.inputs.layers.layers);
  const size_t most = staged_pixels(kernel.inputs.layers.layers);
  const auto staged = [&](uint32_t slot) { return slot + slot / layers * (stride - layers); };

  for (size_t first = blockIdx.x * most; first < count; first += gridDim.x * most) {
    const auto pixels = static_cast<uint32_t>(smaller(most, count - first));
    for (uint32_t slot = threadIdx.x; slot < pixels * layers; slot += threads_per_block) {
      index[staged(slot)] = kernel.inputs.layers.index[first * layers + slot];
      weights[staged(slot)] = kernel.inputs.alphas[first * layers + slot];
    }
    __syncthreads();
    if (threadIdx.x < pixels) {
      const uint32_t front = threadIdx.x * stride;
      kernel.sweep(first + threadIdx.x, index + front, weights + front, of_alphas + front,
                   [&](int layer, float weight) { weights[front + layer] = weight; });
    }
    __syncthreads();
    for (uint32_t slot = threadIdx.x; slot < pixels * layers; slot += threads_per_block)
      kernel.of_alphas[first * layers + slot] = of_alphas[staged(slot)];

    const uint32_t sharers = smaller<uint32_t>(channels, threads_per_block);
    const uint32_t teams = threads_per_block / sharers;
    if (threadIdx.x < teams * sharers) {
      for (uint32_t slot = threadIdx.x / sharers; slot < pixels * layers; slot += teams) {
        const int32_t feature = index[staged(slot)];
        if (feature < 0) continue;
        for (uint32_t channel = threadIdx.x % sharers; channel < channels; channel += sharers)
          kernel.add_to_feature(first + slot / layers, feature, channel, weights[staged(slot)]);
      }
    }
    __syncthreads();
  }
}

}  // namespace

void run_backward(const Device& device, size_t count, const RasterBackward& kernel) {
  each_used_slot<<<device.blocks_for(count, warps_per_block * slots_per_warp, 256), threads_per_block, 0,
                   device.stream()>>>(kernel, count);
}

template <class Feature>
void run_backward(const Device& device, size_t count, const CompositeBackward<Feature>& kernel) {
  each_staged_pixel<<<device.blocks_for(count, staged_pixels(kernel.inputs.layers.layers), 256),
                      threads_per_block, 0, device.stream()>>>(kernel, count);
}

template void run_backward(const Device&, size_t, const CompositeBackward<float>&);
template void run_backward(const Device&, size_t, const CompositeBackward<Half>&);

}  // namespace isolens::kernels::cuda
