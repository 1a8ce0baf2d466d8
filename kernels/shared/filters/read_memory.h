// One plain read of an array: the yardstick for a pass over a volume.
#pragma once

#include <cstddef>

#include "kernels/shared/portable.h"

namespace isolens::kernels {

struct ReadMemory {
  struct alignas(16) Words {
    uint64_t first, second;
  };
  static constexpr size_t words_per_element = 4;

  const Words* words;
  /// It is seldom written, but the chance keeps the compiler from dropping the reads.
  uint32_t* matches;

  ISOLENS_SHARED void operator()(size_t element) const {
    uint64_t sum = 0;
    for (size_t step = 0; step < words_per_element; ++step) {
      const Words pair = words[element * words_per_element + step];
      sum += pair.first + pair.second;
    }
    if (sum == 0x9e3779b97f4a7c15U) accumulate(*matches, 1U);
  }
};

}  // namespace isolens::kernels
