#include "pipeline/backend_choice.h"

namespace isolens {

OpenedBackend open_backend(const BackendChoice& choice) {
  std::string why_not_cuda;
  if (choice.kind != BackendChoice::Kind::cpu) {
    try {
      return {kernels::make_cuda_backend(), {}};
    } catch (const kernels::BackendError& error) {
      why_not_cuda = error.what();
    }
    if (choice.kind == BackendChoice::Kind::cuda)
      throw kernels::BackendError("CUDA is unavailable: " + why_not_cuda);
  }
  return {kernels::make_cpu_backend(choice.threads), why_not_cuda};
}

}  // namespace isolens
