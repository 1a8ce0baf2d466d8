// Roughly sorts a batch's chunks from front to back. Then a new hit mostly goes behind a sample's others, or
// is turned away, and seldom has to move them. The order changes no result.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {

/// One vertex stands for its chunk. Zero is for chunks that are empty or behind the camera.
__device__ inline float depth_of(const RasterWork& work, const Chunk& chunk) {
  if (chunk.first == chunk.end) return 0;
  const Batch& batch = work.screen.batch;
  const uint32_t middle = (chunk.first + chunk.end) / 2;
  const uint32_t vertex = batch.primitive == Primitive::triangles ? batch.mesh.faces[middle].x : middle;
  const float depth = batch.projection.z(batch.mesh.positions[vertex]);
  return work.screen.keeps(depth) ? depth + 0.0F : 0;
}

/// Of n blocks, each sorts every nth chunk into every nth place. Their depths are spread alike, so the whole
/// is nearly sorted with no merge.
extern "C" __global__ void __launch_bounds__(depth_buckets)
    sort_chunks(const __grid_constant__ RasterWork work) {
  __shared__ uint32_t nearest_bits;
  __shared__ uint32_t farthest_bits;
  __shared__ uint32_t places[depth_buckets];
  __shared__ uint32_t warp_totals[warp_size];
  const uint32_t chunk = threadIdx.x * gridDim.x + blockIdx.x;
  const bool has_chunk = chunk < work.chunk_count;
  const float depth = has_chunk ? depth_of(work, Chunk(work, chunk)) : 0;
  for (int square = static_cast<int>(blockIdx.x * depth_buckets + threadIdx.x);
       square < work.limit_columns * work.limit_rows; square += static_cast<int>(gridDim.x * depth_buckets)) {
    work.limits[square] = ~0U;
  }
  places[threadIdx.x] = 0;
  if (threadIdx.x == 0) {
    nearest_bits = ~0U;
    farthest_bits = 0;
  }
  __syncthreads();
  atomicMin(&nearest_bits, depth > 0 ? bits_of(depth) : ~0U);
  atomicMax(&farthest_bits, bits_of(depth));
  __syncthreads();

  const float nearest = float_from_bits(nearest_bits);
  const float share = (depth - nearest) / (float_from_bits(farthest_bits) - nearest);
  const auto bucket = static_cast<int>(clamped(share * depth_buckets, 0.0F, depth_buckets - 1.0F));
  const uint32_t rank = has_chunk ? atomicAdd(&places[bucket], 1) : 0;
  __syncthreads();
  const uint32_t through_own = warp_inclusive_sum(places[threadIdx.x]);
  if (lane_index() == warp_size - 1) warp_totals[warp_in_block()] = through_own;
  __syncthreads();
  const uint32_t before_warp =
      from_last_lane(warp_inclusive_sum(lane_index() < warp_in_block() ? warp_totals[lane_index()] : 0));
  places[threadIdx.x] = before_warp + through_own - places[threadIdx.x];
  __syncthreads();
  if (has_chunk)
    work.chunk_order[(places[bucket] + rank) * gridDim.x + blockIdx.x] = static_cast<uint16_t>(chunk);
}

}  // namespace isolens::kernels::cuda
