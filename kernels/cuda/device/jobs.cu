// The module that holds a kernel for each job.
#include "kernels/cuda/device/backward.cuh"
#include "kernels/shared/element_job.h"
#include "kernels/shared/job_list.h"

namespace isolens::kernels::cuda {

template <class Job>
__device__ __forceinline__ void run_elements(const Job& job, size_t first, size_t end) {
  constexpr size_t per_block = threads_per_block / lanes_of<Job>;
  for (size_t element = first + blockIdx.x * per_block + threadIdx.x / lanes_of<Job>; element < end;
       element += gridDim.x * per_block) {
    job(element);
  }
}

/// Zero leaves the number of registers to the compiler.
template <class Job>
constexpr int blocks_at_once() {
  if constexpr (requires { Job::blocks_at_once; }) {
    return Job::blocks_at_once;
  } else {
    return 0;
  }
}

#define ISOLENS_DEFINE_JOB_KERNEL(name, ...)                                                     \
  extern "C" __global__ void __launch_bounds__(threads_per_block, blocks_at_once<__VA_ARGS__>()) \
      name(const __grid_constant__ __VA_ARGS__ job, size_t first, size_t end) {                  \
    run_elements(job, first, end);                                                               \
  }
ISOLENS_JOBS(ISOLENS_DEFINE_JOB_KERNEL)

}  // namespace isolens::kernels::cuda
