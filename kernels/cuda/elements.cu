#include "kernels/cuda/elements.h"
#include "kernels/shared/element_job.h"

namespace isolens::kernels::cuda {
namespace {

constexpr int threads_per_block = 128;

template <class Kernel>
__global__ void __launch_bounds__(threads_per_block)
    each_element(const __grid_constant__ Kernel kernel, size_t count) {
  for (size_t element = size_t{blockIdx.x} * threads_per_block + threadIdx.x; element < count;
       element += size_t{gridDim.x} * threads_per_block) {
    kernel(element);
  }
}

}  // namespace

void run_elements(const Device& device, size_t count, const ElementJob& job) {
  const unsigned blocks = device.blocks_for(count, threads_per_block, 256);
  std::visit(
      [&](const auto& kernel) {
        if constexpr (requires { run_backward(device, count, kernel); }) {
          run_backward(device, count, kernel);
        } else {
          each_element<<<blocks, threads_per_block, 0, device.stream()>>>(kernel, count);
        }
      },
      job.kernel);
}

}  // namespace isolens::kernels::cuda
