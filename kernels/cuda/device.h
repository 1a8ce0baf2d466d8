// The GPU, its stream and its memory.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <optional>
#include <string>

#include "kernels/counted_memory.h"

namespace isolens::kernels::cuda {

/// Throws BackendError or OutOfMemory, which says what was being done.
void check(cudaError_t status, const char* action);

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;
Event make_event(unsigned flags);

/// Makes a GPU the calling thread's current one, or throws BackendError.
void choose_device(int index);

/// Beyond this many blocks for each multiprocessor, a kernel does better to stride over its items.
inline constexpr size_t most_blocks_per_multiprocessor = 256;

/// The GPU that was current when this was made. Buffers share it, so its stream lives as long as any of them.
class Device final : public CountedMemory {
 public:
  /// Throws BackendError with the reason when there is no GPU to use.
  explicit Device(std::optional<void*> callers_stream);
  ~Device() override;

  void copy(void* to, const void* from, size_t bytes) override;
  void clear(void* block, size_t bytes) override;
  bool is_host() const override { return false; }
  bool can_read(const void* address) const override;
  void wait_for(void* stream) override;

  /// Each thread has a current GPU of its own, which allocations, launches and the default stream go to.
  void make_current() const;
  bool is_lost() const;
  /// Waits for the queued work, or throws BackendError.
  void wait() const;

  cudaStream_t stream() const { return stream_; }
  const std::string& name() const { return name_; }

  /// For a kernel that strides over its items, returns enough blocks for all of them, up to a few waves of
  /// the GPU.
  unsigned blocks_for(size_t items, size_t items_per_block,
                      size_t most_per_multiprocessor = most_blocks_per_multiprocessor) const {
    return static_cast<unsigned>(std::clamp<size_t>((items + items_per_block - 1) / items_per_block, 1,
                                                    most_per_multiprocessor * multiprocessors_));
  }

 private:
  void* take_block(size_t bytes) override;
  void return_block(void* block) noexcept override;
  size_t free_bytes() const override;

  cudaStream_t stream_ = nullptr;
  bool owns_stream_;
  int index_ = 0;
  std::string name_;
  size_t multiprocessors_ = 0;
};

}  // namespace isolens::kernels::cuda
