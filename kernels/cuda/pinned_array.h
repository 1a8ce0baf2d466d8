#pragma once

#include <memory>

#include "kernels/cuda/device.h"

namespace isolens::kernels::cuda {

/// Host memory that kernels write straight to.
template <class T>
using PinnedArray = std::unique_ptr<T[], cudaError_t (*)(void*)>;

template <class T>
PinnedArray<T> make_pinned(size_t count) {
  void* pinned = nullptr;
  check(cudaHostAlloc(&pinned, count * sizeof(T), cudaHostAllocMapped), "allocate pinned memory");
  return {static_cast<T*>(pinned), cudaFreeHost};
}

}  // namespace isolens::kernels::cuda
