#include "kernels/cuda/upload.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>
#include <vector>

#include "kernels/cuda/pinned_array.h"

namespace isolens::kernels::cuda {
namespace {

/// A thread copies one piece at a time, and the GPU fetches a whole run of them with one call, since calls
/// cost more than a piece's time on the bus.
constexpr size_t piece_bytes = size_t{1} << 17;

/// Pinning costs more than half a millisecond a megabyte, so there is room for only a few runs.
constexpr size_t staged_runs = 4;
/// A thread must copy this much to repay its start.
constexpr size_t bytes_per_thread = size_t{8} << 20;

bool is_pageable(const void* block) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, block), "copy memory");
  return attributes.type == cudaMemoryTypeUnregistered;
}

/// Longer runs need fewer calls but more pinned memory, which only a large copy repays.
size_t pieces_per_run(size_t bytes) {
  constexpr size_t usual_runs = 256;
  return std::clamp<size_t>(bytes / usual_runs / piece_bytes, 4, 48);
}

/// The waits are far shorter than a thread takes to fall asleep and wake again.
void wait_until(const std::atomic<size_t>& counter, size_t least) {
  while (counter < least) std::this_thread::yield();
}

class Upload {
 public:
  Upload(const void* from, size_t bytes, size_t run_pieces)
      : from_(static_cast<const std::byte*>(from)), bytes_(bytes), run_bytes_(run_pieces * piece_bytes) {}

  size_t staging_bytes() const { return staged_runs * run_bytes_; }

  /// Any number of threads do this.
  void stage_pieces(std::byte* staging) {
    for (size_t first = next_.fetch_add(piece_bytes); first < bytes_; first = next_.fetch_add(piece_bytes)) {
      const size_t run = first / run_bytes_;
      const size_t length = std::min(piece_bytes, bytes_ - first);
      wait_until(open_runs_, run + 1);
      std::memcpy(staging + first % staging_bytes(), from_ + first, length);
      staged_[run % staged_runs] += length;
    }
  }

  /// One thread does this meanwhile. It sends each run as soon as it is staged.
  void send_runs(std::byte* to, const std::byte* staging, cudaStream_t stream) {
    const Event sent[2]{make_event(cudaEventDisableTiming), make_event(cudaEventDisableTiming)};
    for (size_t run = 0, first = 0; first < bytes_; ++run, first += run_bytes_) {
      const size_t length = std::min(run_bytes_, bytes_ - first);
      wait_until(staged_[run % staged_runs], length);
      staged_[run % staged_runs] = 0;
      check(cudaMemcpyAsync(to + first, staging + first % staging_bytes(), length, cudaMemcpyHostToDevice,
                            stream),
            "copy memory");
      check(cudaEventRecord(sent[run % 2].get(), stream), "copy memory");
      if (run == 0) continue;
      check(cudaEventSynchronize(sent[(run - 1) % 2].get()), "copy memory");
      ++open_runs_;
    }
    check(cudaStreamSynchronize(stream), "copy memory");
  }

  /// Lets the other threads end soon, whatever they wait for.
  void stop() {
    next_ = bytes_;
    open_runs_ = SIZE_MAX;
  }

 private:
  const std::byte* from_;
  size_t bytes_, run_bytes_;
  std::atomic<size_t> next_ = 0;
  /// The runs before this one have room in the staging memory, or have been sent.
  std::atomic<size_t> open_runs_ = staged_runs;
  std::atomic<size_t> staged_[staged_runs]{};
};

}  // namespace

bool upload_on_threads(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  // This many threads fill the bus, and one core is left for sending.
  constexpr size_t most_threads = 12;
  const size_t threads = std::min<size_t>(
      {bytes / bytes_per_thread, most_threads, std::max(std::thread::hardware_concurrency(), 1U) - 1});
  if (threads < 2 || !is_pageable(from) || is_pageable(to)) return false;
  Upload upload(from, bytes, pieces_per_run(bytes));
  void* pinned = nullptr;
  if (cudaHostAlloc(&pinned, upload.staging_bytes(), cudaHostAllocDefault) != cudaSuccess) {
    cudaGetLastError();
    return false;
  }
  const PinnedArray<std::byte> staging(static_cast<std::byte*>(pinned), cudaFreeHost);
  std::vector<std::jthread> helpers(threads);
  try {
    for (std::jthread& helper : helpers) helper = std::jthread([&] { upload.stage_pieces(staging.get()); });
    upload.send_runs(static_cast<std::byte*>(to), staging.get(), stream);
  } catch (...) {
    upload.stop();
    throw;
  }
  return true;
}

}  // namespace isolens::kernels::cuda
