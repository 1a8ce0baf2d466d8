// The kernels of the jobs that have a schedule of their own. Every other job's kernel takes the job and a
// range of elements, and is found by the name in its JobType.
#pragma once

#include "kernels/cuda/kernel.h"
#include "kernels/shared/gradients/raster_backward.h"
#include "kernels/shared/shade/composite.h"

namespace isolens::kernels::cuda {

/// A warp of `raster_backward` takes this many slots, so that it can number them with bytes.
inline constexpr int backward_slots_per_warp = 256;

/// A block of `composite_backward` stages this many slots, which holds a pixel for each thread up to nine
/// layers.
inline constexpr int staged_slots = 9 * threads_per_block;

/// An odd distance between pixels keeps their threads in different banks.
ISOLENS_SHARED uint32_t staged_stride(int layers) { return static_cast<uint32_t>(layers) | 1; }
ISOLENS_SHARED uint32_t staged_pixels(int layers) {
  return smaller<uint32_t>(threads_per_block, staged_slots / staged_stride(layers));
}

ISOLENS_KERNEL(jobs_module, raster_backward, ISOLENS_GRID_CONSTANT RasterBackward job, size_t count);
ISOLENS_KERNEL(jobs_module, composite_backward_float, ISOLENS_GRID_CONSTANT CompositeBackward<float> job,
               size_t count);
ISOLENS_KERNEL(jobs_module, composite_backward_half, ISOLENS_GRID_CONSTANT CompositeBackward<Half> job,
               size_t count);

}  // namespace isolens::kernels::cuda
