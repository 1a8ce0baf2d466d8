// The types that voxels are stored in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/shared/portable.h"

namespace isolens::kernels {

enum class ScalarType : uint8_t { u8, i8, u16, i16, u32, i32, f16, f32, f64 };

/// An IEEE 754 binary16 value.
struct Half {
  uint16_t bits;
};

/// The narrowest floating-point type that holds every value of `Stored`.
template <class Stored>
using RealFor = std::conditional_t<sizeof(Stored) <= 2 || std::is_same_v<Stored, float>, float, double>;

template <class Stored>
ISOLENS_SHARED RealFor<Stored> to_real(Stored value) {
  return static_cast<RealFor<Stored>>(value);
}

ISOLENS_SHARED float to_real(Half value) {
  const uint32_t magnitude = (value.bits & 0x7fffU) << 13;
  const uint32_t sign = (value.bits & 0x8000U) << 16;
  const bool is_special = magnitude >= 0x0f800000U;
  // The multiplication moves the exponent's bias, and normalises subnormals on the way.
  const uint32_t widened =
      is_special ? magnitude | 0x7f800000U : bits_of(float_from_bits(magnitude) * 0x1p112F);
  return float_from_bits(widened | sign);
}

/// Rounds to nearest, ties to even.
ISOLENS_SHARED Half to_half(float value) {
  const uint32_t sign = (bits_of(value) >> 16) & 0x8000U;
  const uint32_t magnitude = bits_of(value) & 0x7fffffffU;
  uint32_t bits = (magnitude - 0x38000000U + 0xfffU + ((magnitude >> 13) & 1)) >> 13;
  // Beside one half, a float's last place is a subnormal half's, so the addition does the rounding.
  if (magnitude < 0x38800000U) bits = bits_of(fabsf(value) + 0.5F) - bits_of(0.5F);
  if (magnitude >= 0x47800000U) bits = is_nan(value) ? 0x7e00U : 0x7c00U;
  return {static_cast<uint16_t>(sign | bits)};
}

ISOLENS_SHARED void store(float& to, float value) { to = value; }
ISOLENS_SHARED void store(Half& to, float value) { to = to_half(value); }

/// The cheapest type in which values of `Stored` can be ordered.
template <class Stored>
using ComparableFor = std::conditional_t<std::is_same_v<Stored, Half>, float, Stored>;

template <class Stored>
ISOLENS_SHARED ComparableFor<Stored> to_comparable(Stored value) {
  if constexpr (std::is_same_v<Stored, Half>) {
    return to_real(value);
  } else {
    return value;
  }
}

/// Calls `visit` with a value of the C++ type that `type` names.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Visitor>
ISOLENS_HOST_DEVICE decltype(auto) with_stored_type(ScalarType type, Visitor visit) {
  switch (type) {
    case ScalarType::u8:
      return visit(uint8_t{});
    case ScalarType::i8:
      return visit(int8_t{});
    case ScalarType::u16:
      return visit(uint16_t{});
    case ScalarType::i16:
      return visit(int16_t{});
    case ScalarType::u32:
      return visit(uint32_t{});
    case ScalarType::i32:
      return visit(int32_t{});
    case ScalarType::f16:
      return visit(Half{});
    case ScalarType::f32:
      return visit(float{});
    case ScalarType::f64:
      break;
  }
  return visit(double{});
}

inline size_t size_of(ScalarType type) {
  return with_stored_type(type, [](auto stored) { return sizeof(stored); });
}

}  // namespace isolens::kernels
