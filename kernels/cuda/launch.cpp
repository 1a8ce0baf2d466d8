#include "kernels/cuda/launch.h"

#include <mutex>

namespace isolens::kernels::cuda {

// The build generates these; see embed_fatbin.cpp.in.
const void* cubes_fatbin();
const void* raster_fatbin();
const void* jobs_fatbin();

constinit Module cubes_module(cubes_fatbin);
constinit Module raster_module(raster_fatbin);
constinit Module jobs_module(jobs_fatbin);

cudaKernel_t Module::find(const char* name) {
  // A member would do, but not every library can make a mutex at compile time.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (library_ == nullptr) {
    cudaLibrary_t loaded = nullptr;
    check(cudaLibraryLoadData(&loaded, fatbin_(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "run on this GPU");
    library_ = loaded;
  }
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library_, name),
        (std::string("load ") + name + " on this GPU").c_str());
  return kernel;
}

void launch(const Device& device, cudaKernel_t kernel, const char* name, const LaunchShape& shape,
            const void** arguments) {
  device.make_current();
  const cudaError_t status = cudaLaunchKernel(kernel, shape.blocks, shape.threads,
                                              const_cast<void**>(arguments), 0, device.stream());
  if (status != cudaSuccess) check(status, (std::string("run ") + name + " on this GPU").c_str());
}

}  // namespace isolens::kernels::cuda
