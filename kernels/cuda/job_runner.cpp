#include "kernels/cuda/job_runner.h"

#include <algorithm>

#include "kernels/cuda/job_kernels.h"

namespace isolens::kernels::cuda {

void JobRunner::run(const Device& device, size_t count, const ElementJob& job) {
  const auto shape = [&](size_t elements_per_block) {
    return LaunchShape{device.blocks_for(count, elements_per_block), threads_per_block};
  };
  if (const auto* raster = job.get_if<RasterBackward>()) {
    raster_backward(device, shape(size_t{warps_per_block} * backward_slots_per_warp), *raster, count);
  } else if (const auto* floats = job.get_if<CompositeBackward<float>>()) {
    composite_backward_float(device, shape(staged_pixels(floats->inputs.layers.layers)), *floats, count);
  } else if (const auto* halves = job.get_if<CompositeBackward<Half>>()) {
    composite_backward_half(device, shape(staged_pixels(halves->inputs.layers.layers)), *halves, count);
  } else {
    // job_list.h makes both the name and the kernel from the job's type, so the arguments always match.
    cudaKernel_t& kernel = kernels_[job.type];
    if (kernel == nullptr) kernel = jobs_module.find(job.type->name);
    for (size_t first = 0, end = 0; first < count; first = end) {
      end = first + std::min(count - first, job.type->most_at_once);
      const void* arguments[]{job.job, &first, &end};
      launch(device, kernel, job.type->name,
             {device.blocks_for(end - first, threads_per_block / job.type->lanes), threads_per_block},
             arguments);
    }
  }
}

}  // namespace isolens::kernels::cuda
