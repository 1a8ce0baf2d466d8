// Packs voxels that lie at any strides into an array with x fastest.
#pragma once

#include <cstring>

#include "kernels/surface_options.h"

namespace isolens::kernels {

/// An element is a voxel, counted x fastest from voxel number `first`, which goes to the start of `to`.
struct GatherVoxels {
  Voxels from;
  /// The bytes from one voxel of `from` to the next along each axis.
  Vec3<int64_t> strides;
  bool is_aligned;
  size_t first;
  void* to;

  /// Copies `count` elements, which lie in one row.
  ISOLENS_SHARED void copy_run(size_t element, int count) const {
    const auto voxel = static_cast<int64_t>(first + element);
    const int64_t row = voxel / from.dims.x;
    const int64_t slice = row / from.dims.y;
    const auto* const start = static_cast<const std::byte*>(from.data) +
                              dot({voxel - row * from.dims.x, row - slice * from.dims.y, slice}, strides);
    with_stored_type(from.type, [&](auto zero) {
      using Stored = decltype(zero);
      Stored* const target = static_cast<Stored*>(to) + element;
      for (int x = 0; x < count; ++x) {
        // The GPU does a memcpy byte by byte, so that is kept for the voxels that need it.
        if (is_aligned) {
          target[x] = *reinterpret_cast<const Stored*>(start + x * strides.x);
        } else {
          memcpy(target + x, start + x * strides.x, sizeof(Stored));
        }
      }
    });
  }

  ISOLENS_SHARED void operator()(size_t element) const { copy_run(element, 1); }
};

}  // namespace isolens::kernels
