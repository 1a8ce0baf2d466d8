// Words that several threads change at once. Each operation gives the same end result in any order.
#pragma once

#include "kernels/shared/portable.h"

namespace isolens::kernels {

/// The 64-bit type that CUDA's atomics take.
using SharedSum = unsigned long long;

template <class T>
ISOLENS_SHARED T load_shared(T& word) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(&word);
#else
  return std::atomic_ref<T>(word).load(std::memory_order_relaxed);
#endif
}

template <class T>
ISOLENS_SHARED void store_shared(T& word, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(&word) = value;
#else
  std::atomic_ref<T>(word).store(value, std::memory_order_relaxed);
#endif
}

/// Returns what the word held; it was replaced if that is `expected`.
template <class T>
ISOLENS_SHARED T replace_shared(T& word, T expected, T value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&word, expected, value);
#else
  std::atomic_ref<T>(word).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#endif
}

/// Returns what the word held. That depends on the order, so only results that do not may be drawn from it.
template <class T>
ISOLENS_SHARED T exchange_shared(T& word, T value) {
#ifdef __CUDA_ARCH__
  return atomicExch(&word, value);
#else
  return std::atomic_ref<T>(word).exchange(value, std::memory_order_relaxed);
#endif
}

template <class T>
ISOLENS_SHARED void raise_shared(T& word, T value) {
  T seen = load_shared(word);
#ifdef __CUDA_ARCH__
  if (seen < value) atomicMax(&word, value);
#else
  while (seen < value &&
         !std::atomic_ref<T>(word).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

}  // namespace isolens::kernels
