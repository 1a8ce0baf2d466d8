#pragma once

#include <cstdint>

namespace isolens {

/// This hash is one-to-one, and its results look unrelated even for consecutive numbers.
constexpr uint64_t scramble(uint64_t number) {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  ++number;
  for (int round = 0; round < 3; ++round) {
    number *= golden_ratio;
    number ^= number >> 29;
  }
  return number;
}

}  // namespace isolens
