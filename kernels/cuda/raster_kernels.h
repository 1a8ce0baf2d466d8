// The passes of rasterizing and shading on the GPU. Each only queues kernels.
#pragma once

#include "kernels/cuda/device.h"
#include "kernels/shared/resolve.h"

namespace isolens::kernels::cuda {

/// A hit: the bits of its depth, then its primitive. Depths are not negative, so the
/// least key is the nearest hit by (depth, id), in whatever order threads come.
using HitKey = unsigned long long;
inline constexpr HitKey no_hit = ~HitKey{0};

/// Which of 32 consecutive faces were too large for one thread.
struct DeferredFaces {
  uint32_t first_face;
  uint32_t mask;
};

inline constexpr uint32_t max_large_faces = 1 << 16;

/// Zero between batches.
struct RasterCounters {
  uint32_t deferred;
  uint32_t large;
};

struct RasterWork {
  Screen screen;
  /// Each sample's layers in turn, nearest first. All no_hit between batches.
  HitKey* keys;
  RasterCounters* counters;
  /// One for each 32 faces, so it cannot overflow.
  DeferredFaces* deferred;
  /// Faces that span several tiles. One that finds no room here is drawn by the warp that found it.
  uint32_t* large_faces;
};

void find_hits(const Device& device, const RasterWork& work);
void resolve_hits(const Device& device, const RasterWork& work, const ArrayWriter& writer);
void resolve_hits(const Device& device, const RasterWork& work, const FragmentMerger& merger);
void shade_pixels(const Device& device, const Shading& shading);

}  // namespace isolens::kernels::cuda
