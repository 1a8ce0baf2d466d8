#include "render/backend_choice.h"

#include <atomic>

#include "base/os/large_memory.h"
#include "base/os/platform.h"
#include "render/self_test.h"

namespace isolens {
namespace {

OpenedBackend open_unlimited(const BackendChoice& choice) {
  std::string why_not_cuda;
  if (choice.kind != BackendChoice::Kind::cpu) {
    try {
      const std::shared_ptr<kernels::Backend> gpu =
          choice.device ? kernels::make_cuda_backend_on(*choice.device) : kernels::make_cuda_backend();
      // No test of the project has run CUDA on Windows, so there a GPU must prove itself, once.
      static std::atomic<int> proven_device = -1;
      const int device = choice.device.value_or(0);
      const std::string fault = os::is_windows && proven_device != device ? fault_of_backend(gpu) : "";
      if (fault.empty()) {
        proven_device = device;
        return {gpu, {}};
      }
      why_not_cuda = "the GPU failed its self-test: " + fault;
    } catch (const kernels::BackendError& error) {
      why_not_cuda = error.what();
    }
    if (choice.kind == BackendChoice::Kind::cuda || choice.device)
      throw kernels::BackendError("CUDA is unavailable: " + why_not_cuda);
  }
  return {kernels::make_cpu_backend(choice.threads), why_not_cuda};
}

}  // namespace

OpenedBackend open_backend(const BackendChoice& choice) {
  OpenedBackend opened = open_unlimited(choice);
  kernels::Memory& memory = *opened.backend->memory();
  // The system grants more memory than it has, and kills the program that then uses it.
  const size_t usual_limit = memory.is_host() ? os::installed_memory() / 2 : 0;
  memory.set_limit(choice.memory_limit != 0 ? choice.memory_limit : usual_limit);
  return opened;
}

}  // namespace isolens
