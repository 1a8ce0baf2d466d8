// Takes the place of cuda/ in a build without the CUDA Toolkit.
#include "kernels/backend.h"

namespace isolens::kernels {

std::unique_ptr<Backend> make_cuda_backend(std::optional<void*> /*stream*/) {
  throw BackendError("this build of isolens has no CUDA back end");
}

std::unique_ptr<Backend> make_cuda_backend_on(int /*device*/) { return make_cuda_backend(); }

}  // namespace isolens::kernels
