#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <span>

#include "base/progress.h"

namespace isolens::os {

/// Moves all of `bytes`, or returns false. `move` is the C library's read or write.
template <class Byte, class Move>
bool transfer_blocking(int descriptor, std::span<Byte> bytes, const Progress& progress, Move move) {
  // Windows counts the bytes of one call in an int.
  constexpr size_t largest_move = size_t{1} << 20;
  while (!bytes.empty()) {
    progress.check();
    const auto count =
        move(descriptor, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), largest_move)));
    if (count > 0) {
      bytes = bytes.subspan(static_cast<size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace isolens::os
