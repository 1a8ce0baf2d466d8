#pragma once

#include <hwy/cache_control.h>

#include <cstddef>

#include "kernels/shared/portable.h"

namespace isolens::kernels::cpu {

/// Asks for items that will be written soon, so that the wait for memory overlaps the work before.
template <class T>
ISOLENS_SHARED void prefetch(const T* items, int count) {
  constexpr size_t cache_line = 64;
  for (size_t byte = 0; byte < count * sizeof(T); byte += cache_line)
    hwy::Prefetch(reinterpret_cast<const std::byte*>(items) + byte);
}

}  // namespace isolens::kernels::cpu
