// The host's side of kernel.h: embedded fatbins, which are loaded when one of their kernels is first
// launched.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>

#include "kernels/cuda/device.h"

namespace isolens::kernels::cuda {

/// The kernels of one .cu file. Once loaded it serves every GPU and thread, until the process ends.
class Module {
 public:
  constexpr explicit Module(const void* (*fatbin)()) : fatbin_(fatbin) {}

  /// Throws BackendError when the module cannot be loaded or has no such kernel.
  cudaKernel_t find(const char* name);

 private:
  const void* (*fatbin_)();
  cudaLibrary_t library_ = nullptr;
};

extern Module cubes_module;
extern Module raster_module;
extern Module jobs_module;

struct LaunchShape {
  dim3 blocks, threads;
};

/// Queues a kernel on the device's stream, or throws BackendError. Each of `arguments` points at a value of
/// exactly its parameter's type.
void launch(const Device& device, cudaKernel_t kernel, const char* name, const LaunchShape& shape,
            const void** arguments);

template <class Signature>
class Kernel;

template <class... Parameters>
class Kernel<void(Parameters...)> {
 public:
  constexpr Kernel(Module& module, const char* name) : module_(module), name_(name) {}

  void operator()(const Device& device, const LaunchShape& shape, const Parameters&... arguments) {
    if (handle_ == nullptr) handle_ = module_.find(name_);
    const void* pointers[]{static_cast<const void*>(&arguments)...};
    launch(device, handle_, name_, shape, pointers);
  }

 private:
  Module& module_;
  const char* name_;
  std::atomic<cudaKernel_t> handle_ = nullptr;
};

}  // namespace isolens::kernels::cuda
