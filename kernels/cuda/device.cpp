#include "kernels/cuda/device.h"

#include "kernels/cuda/upload.h"
#include "kernels/driver_advice.h"
#include "kernels/error.h"

namespace isolens::kernels::cuda {

namespace {

/// It is zero where there is no driver.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

void require_driver() {
  if (driver_version() == 0) throw BackendError("no NVIDIA driver was found");
}

std::string cause_of(cudaError_t status) {
  const auto advice = [](DriverMismatch mismatch) {
    return driver_advice(mismatch, driver_version(), CUDART_VERSION);
  };
  if (status == cudaErrorInsufficientDriver || status == cudaErrorCallRequiresNewerDriver)
    return advice(DriverMismatch::older_than_runtime);
  if (status == cudaErrorUnsupportedPtxVersion) return advice(DriverMismatch::older_than_ptx);
  if (status == cudaErrorNoKernelImageForDevice) return advice(DriverMismatch::no_code_for_gpu);
  return cudaGetErrorString(status);
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // Otherwise the next launch would report this failure as its own.
  cudaGetLastError();
  const std::string message = std::string("CUDA failed to ") + action + ": " + cause_of(status);
  // The first launch of a kernel takes memory for its code and its stack. CUDA does not say how much.
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message, 0);
  throw BackendError(message);
}

Event make_event(unsigned flags) {
  cudaEvent_t created = nullptr;
  check(cudaEventCreateWithFlags(&created, flags), "create an event");
  return {created, cudaEventDestroy};
}

void choose_device(int index) {
  require_driver();
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a GPU");
  if (index < 0 || index >= count) {
    throw BackendError("there is no GPU " + std::to_string(index) + "; CUDA sees " + std::to_string(count) +
                       ", counted from 0");
  }
  check(cudaSetDevice(index), "choose a GPU");
}

Device::Device(std::optional<void*> callers_stream)
    : CountedMemory("GPU memory"),
      stream_(static_cast<cudaStream_t>(callers_stream.value_or(nullptr))),
      owns_stream_(!callers_stream) {
  require_driver();
  cudaDeviceProp properties{};
  check(cudaGetDevice(&index_), "find a GPU");
  check(cudaGetDeviceProperties(&properties, index_), "find a GPU");
  name_ = properties.name;
  multiprocessors_ = properties.multiProcessorCount;
  if (owns_stream_) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "start");
}

Device::~Device() {
  if (owns_stream_) cudaStreamDestroy(stream_);
}

void Device::make_current() const {
  int current = 0;
  if (cudaGetDevice(&current) != cudaSuccess || current != index_)
    check(cudaSetDevice(index_), "choose a GPU");
}

void Device::wait() const {
  make_current();
  check(cudaStreamSynchronize(stream_), "run a kernel");
}

bool Device::is_lost() const {
  cudaSetDevice(index_);
  // Reading an error clears it, unless it is of the kind that stays.
  const auto fails = [&] {
    const cudaError_t status = cudaStreamQuery(stream_);
    cudaGetLastError();
    return status != cudaSuccess && status != cudaErrorNotReady;
  };
  if (!fails()) return false;
  return fails();
}

void* Device::take_block(size_t bytes) {
  make_current();
  void* block = nullptr;
  const cudaError_t status = cudaMalloc(&block, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "allocate memory");
  return block;
}

void Device::return_block(void* block) noexcept {
  // Queued kernels may still use the block.
  cudaStreamSynchronize(stream_);
  cudaFree(block);
}

size_t Device::free_bytes() const {
  make_current();
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "ask for its free memory");
  return free;
}

void Device::clear(void* block, size_t bytes) {
  make_current();
  check(cudaMemsetAsync(block, 0, bytes, stream_), "clear memory");
}

void Device::copy(void* to, const void* from, size_t bytes) {
  make_current();
  if (bytes == 0 || upload_on_threads(to, from, bytes, stream_)) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copy memory");
  check(cudaStreamSynchronize(stream_), "copy memory");
}

bool Device::can_read(const void* address) const {
  make_current();
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "find an array");
  if (attributes.type == cudaMemoryTypeUnregistered) return false;
  return attributes.type == cudaMemoryTypeDevice ? attributes.device == index_
                                                 : attributes.devicePointer == address;
}

void Device::wait_for(void* stream) {
  make_current();
  // CUDA keeps a destroyed event until the work that waits for it has started.
  const Event event = make_event(cudaEventDisableTiming);
  check(cudaEventRecord(event.get(), static_cast<cudaStream_t>(stream)), "wait for a stream");
  check(cudaStreamWaitEvent(stream_, event.get()), "wait for a stream");
}

}  // namespace isolens::kernels::cuda
