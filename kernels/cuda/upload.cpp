#include "kernels/cuda/upload.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "kernels/cuda/device.h"

namespace isolens::kernels::cuda {
namespace {

/// Pinning costs more than half a millisecond a megabyte, so the pieces are small.
const size_t piece_bytes = size_t{1} << (int)knob("PIECE", 19);
/// This many threads fill the bus.
const size_t most_threads = (size_t)knob("THREADS", 8);
/// A thread must copy this much to repay its start.
constexpr size_t bytes_per_thread = size_t{16} << 20;

bool is_pageable(const void* block) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, block), "copy memory");
  return attributes.type == cudaMemoryTypeUnregistered;
}

struct Upload {
  std::byte* to;
  const std::byte* from;
  size_t bytes;
  int device;
  std::atomic<size_t> next{0};

  /// Fills one of its two pieces of `staging` while the GPU reads the other.
  void take_pieces(std::byte* staging) {
    check(cudaSetDevice(device), "copy memory");
    cudaStream_t created = nullptr;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "copy memory");
    const std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream(created, cudaStreamDestroy);
    for (size_t half = 0;; half ^= 1) {
      const size_t first = std::min(next.fetch_add(piece_bytes), bytes);
      const size_t length = std::min(piece_bytes, bytes - first);
      std::memcpy(staging + half * piece_bytes, from + first, length);
      check(cudaStreamSynchronize(stream.get()), "copy memory");
      if (length == 0) return;
      check(cudaMemcpyAsync(to + first, staging + half * piece_bytes, length, cudaMemcpyHostToDevice,
                            stream.get()),
            "copy memory");
    }
  }
};

}  // namespace

bool upload_on_threads(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  const size_t threads =
      std::min<size_t>({bytes / bytes_per_thread, most_threads, std::thread::hardware_concurrency()});
  if (threads < 2 || !is_pageable(from) || is_pageable(to)) return false;
  void* pinned = nullptr;
  if (cudaHostAlloc(&pinned, threads * 2 * piece_bytes, cudaHostAllocDefault) != cudaSuccess) {
    cudaGetLastError();
    return false;
  }
  const std::unique_ptr<void, cudaError_t (*)(void*)> staging(pinned, cudaFreeHost);
  Upload upload{static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, 0};
  check(cudaGetDevice(&upload.device), "copy memory");
  check(cudaStreamSynchronize(stream), "copy memory");
  std::vector<std::future<void>> helpers;
  for (size_t thread = 1; thread < threads; ++thread) {
    helpers.push_back(std::async(std::launch::async, &Upload::take_pieces, &upload,
                                 static_cast<std::byte*>(pinned) + thread * 2 * piece_bytes));
  }
  upload.take_pieces(static_cast<std::byte*>(pinned));
  for (std::future<void>& helper : helpers) helper.get();
  return true;
}

}  // namespace isolens::kernels::cuda
