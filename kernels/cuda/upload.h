#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace isolens::kernels::cuda {

/// The driver stages pageable memory on one thread, at a fraction of the bus's speed. This does it on
/// several, after the stream's work. It returns false, and does nothing, for a copy that is small or of
/// another kind.
bool upload_on_threads(void* to, const void* from, size_t bytes, cudaStream_t stream);

}  // namespace isolens::kernels::cuda
