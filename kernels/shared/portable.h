// What lets one copy of the maths compile for the host and for the GPU.
#pragma once

#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#if defined(__CUDACC__)
#define ISOLENS_SHARED __host__ __device__ __forceinline__
#elif defined(_MSC_VER)
#define ISOLENS_SHARED __forceinline
#else
// Inlined code takes on the instruction set of the Highway target that calls it.
#define ISOLENS_SHARED [[gnu::always_inline]] inline
#endif

#if defined(__CUDACC__)
#define ISOLENS_HOST_DEVICE __host__ __device__
#else
#define ISOLENS_HOST_DEVICE
#endif

// This marks rare paths, which would otherwise crowd the registers of the common one.
#if defined(__CUDACC__)
#define ISOLENS_RARE __host__ __device__ __noinline__ inline
#elif defined(_MSC_VER)
#define ISOLENS_RARE __declspec(noinline) inline
#else
#define ISOLENS_RARE [[gnu::noinline]] inline
#endif

namespace isolens::kernels {

/// A divisor that may be zero is raised to this, whose reciprocal is still far from overflowing.
inline constexpr float least_divisor = 1e-30F;

ISOLENS_SHARED int count_bits(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

ISOLENS_SHARED int count_bits(uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return std::popcount(word);
#endif
}

/// The position of the lowest set bit of a word that is not zero.
ISOLENS_SHARED int lowest_bit(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

ISOLENS_SHARED int lowest_bit(uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<int64_t>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

ISOLENS_SHARED uint32_t bits_of(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(value);
#else
  return std::bit_cast<uint32_t>(value);
#endif
}

ISOLENS_SHARED float float_from_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

// Unlike fmin and fmax, these treat NaN and signed zeros alike everywhere: ties and NaN give `b`.
template <class T>
ISOLENS_SHARED T smaller(T a, T b) {
  return a < b ? a : b;
}
template <class T>
ISOLENS_SHARED T larger(T a, T b) {
  return a > b ? a : b;
}

/// NaN becomes `low`.
template <class T>
ISOLENS_SHARED T clamped(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

ISOLENS_SHARED bool is_finite(float value) { return fabsf(value) <= 0x1.fffffep127F; }
ISOLENS_SHARED bool is_finite(double value) { return fabs(value) <= 0x1.fffffffffffffp1023; }

template <class T>
ISOLENS_SHARED bool is_nan(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value);
  } else {
    return false;
  }
}

/// Adds to a total that other threads add to. Floats arrive in any order, so only backward passes add them.
template <class T>
ISOLENS_SHARED void accumulate(T& total, T value) {
  if (value == 0) return;
#ifdef __CUDA_ARCH__
  atomicAdd(&total, value);
#else
  std::atomic_ref<T>(total).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// Rounds to nearest, ties to even. The value must fit.
ISOLENS_SHARED int round_to_int(float value) {
#ifdef __CUDA_ARCH__
  return __float2int_rn(value);
#else
  return static_cast<int>(lrintf(value));
#endif
}

}  // namespace isolens::kernels
