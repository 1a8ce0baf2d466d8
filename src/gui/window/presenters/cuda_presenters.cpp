#include "gui/window/presenters/cuda_presenters.h"

// glad must come before the GL header that CUDA's includes.
#include <fmt/format.h>
#include <glad/glad.h>

#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <utility>

namespace isolens::gui {
namespace {

/// The runtime remembers an error until it is read, and would blame the thread's next call for it.
void forget(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

void check(cudaError_t status, std::string_view step) {
  if (status == cudaSuccess) return;
  forget(status);
  throw kernels::BackendError(fmt::format("{}: {}", step, cudaGetErrorString(status)));
}

/// Each thread has its own current device. This picks the one that holds the frame, and returns it.
int use_device_of(const Frame& frame) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, frame.pixels->data()), "cannot find the picture's GPU");
  check(cudaSetDevice(attributes.device), "cannot select the picture's GPU");
  return attributes.device;
}

void require_window_on(int device) {
  std::array<int, 16> devices{};
  unsigned int count = 0;
  check(cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll),
        "CUDA-GL interop needs a window that is drawn by a CUDA GPU");
  const auto drawing = std::span(devices).first(std::min<size_t>(count, devices.size()));
  if (std::ranges::find(drawing, device) == drawing.end()) {
    throw kernels::BackendError(
        "CUDA-GL interop needs the window on the GPU that renders, and it is on another");
  }
}

class InteropPresenter final : public Presenter {
 public:
  explicit InteropPresenter(cudaStream_t stream) : stream_(stream) {}
  ~InteropPresenter() override { unregister(); }

  std::string_view name() const override { return "interop"; }
  std::string description() const override {
    return "CUDA writes each picture straight into the window's texture. It never touches host memory.";
  }

  void present(const Frame& frame) override {
    if (const glm::ivec2 size(frame.width, frame.height); resource_ == nullptr || size != texture_.size()) {
      unregister();
      texture_.resize(size);
      cudaGraphicsResource_t resource = nullptr;
      check(cudaGraphicsGLRegisterImage(&resource, texture_.id(), GL_TEXTURE_2D,
                                        cudaGraphicsRegisterFlagsSurfaceLoadStore),
            "CUDA cannot register the window's texture");
      resource_ = resource;
    }
    check(cudaGraphicsMapResources(1, &resource_, stream_), "CUDA cannot map the window's texture");
    // Whatever becomes of the copy, the texture goes back to OpenGL and nothing is left reading the frame.
    const cudaError_t copied = copy_to_mapped_texture(frame);
    const cudaError_t unmapped = cudaGraphicsUnmapResources(1, &resource_, stream_);
    const cudaError_t finished = cudaStreamSynchronize(stream_);
    check(copied, "CUDA cannot write to the window's texture");
    check(unmapped, "CUDA cannot unmap the window's texture");
    check(finished, "the copy to the window's texture failed");
  }

  const Texture& texture() const override { return texture_; }

 private:
  cudaError_t copy_to_mapped_texture(const Frame& frame) {
    // The array may be another after each map.
    cudaArray_t array = nullptr;
    const cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0);
    if (status != cudaSuccess) return status;
    const size_t row_bytes = static_cast<size_t>(frame.width) * sizeof(Colour);
    return cudaMemcpy2DToArrayAsync(array, 0, 0, frame.pixels->data(), row_bytes, row_bytes,
                                    static_cast<size_t>(frame.height), cudaMemcpyDeviceToDevice, stream_);
  }

  void unregister() noexcept {
    if (resource_ != nullptr) forget(cudaGraphicsUnregisterResource(std::exchange(resource_, nullptr)));
  }

  cudaStream_t stream_;
  Texture texture_;
  cudaGraphicsResource_t resource_ = nullptr;
};

class PinnedCopyPresenter final : public Presenter {
 public:
  explicit PinnedCopyPresenter(cudaStream_t stream) : stream_(stream) {}
  ~PinnedCopyPresenter() override { release(); }

  std::string_view name() const override { return "copy"; }
  std::string description() const override {
    return "Each picture goes from the GPU to the display through pinned host memory.";
  }

  void present(const Frame& frame) override {
    use_device_of(frame);
    const size_t bytes =
        static_cast<size_t>(frame.width) * static_cast<size_t>(frame.height) * sizeof(Colour);
    if (bytes > capacity_) {
      release();
      // Pinning is slow, and a dragged size grows on every frame.
      const size_t capacity = bytes + bytes / 4;
      void* pinned = nullptr;
      check(cudaMallocHost(&pinned, capacity), "cannot pin host memory for the picture");
      pinned_ = pinned;
      capacity_ = capacity;
    }
    check(cudaMemcpyAsync(pinned_, frame.pixels->data(), bytes, cudaMemcpyDeviceToHost, stream_),
          "cannot copy the picture from the GPU");
    check(cudaStreamSynchronize(stream_), "the copy from the GPU failed");
    texture_.upload({frame.width, frame.height}, static_cast<const Colour*>(pinned_));
  }

  const Texture& texture() const override { return texture_; }

 private:
  void release() noexcept {
    if (pinned_ != nullptr) forget(cudaFreeHost(std::exchange(pinned_, nullptr)));
    capacity_ = 0;
  }

  cudaStream_t stream_;
  Texture texture_;
  void* pinned_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace

std::unique_ptr<Presenter> make_interop_presenter(const kernels::Backend& backend) {
  const Image pattern{3, 2, {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}, {13, 14, 15}, {16, 17, 18, 19}}};
  auto pixels = std::make_shared<kernels::Buffer<Colour>>(backend.memory());
  pixels->upload(pattern.pixels);
  const Frame trial{.width = pattern.width, .height = pattern.height, .pixels = pixels};

  require_window_on(use_device_of(trial));
  auto presenter = std::make_unique<InteropPresenter>(static_cast<cudaStream_t>(backend.stream()));
  presenter->present(trial);
  if (presenter->texture().download() != pattern) {
    throw kernels::BackendError("what CUDA wrote to the window's texture did not reach OpenGL");
  }
  return presenter;
}

std::unique_ptr<Presenter> make_pinned_copy_presenter(const kernels::Backend& backend) {
  return std::make_unique<PinnedCopyPresenter>(static_cast<cudaStream_t>(backend.stream()));
}

}  // namespace isolens::gui
