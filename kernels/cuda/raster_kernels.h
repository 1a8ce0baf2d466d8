// The passes of rasterizing and shading on the GPU. Each only queues kernels.
#pragma once

#include "kernels/cuda/device.h"
#include "kernels/shared/raster/resolve.h"

namespace isolens::kernels::cuda {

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

/// A batch is cut into chunks of consecutive primitives, each for one block.
inline constexpr uint32_t max_chunks = 1 << 14;
inline constexpr uint32_t shortest_chunk = 128;

inline constexpr int limit_side = 8;

struct RasterWork {
  Screen screen;
  /// Of shape (layers, samples, rows, columns), nearest first. All no_hit between batches.
  HitKey* keys;
  size_t layer_size;
  RasterCounters* counters;
  /// One for each 32 faces, so it cannot overflow.
  DeferredFaces* deferred;
  /// Faces that span several tiles. One that finds no room here is drawn by the warp that found it.
  uint32_t* large_faces;
  uint32_t chunk_count;
  /// Null for their own order.
  uint16_t* chunk_order;
  /// For each square of `limit_side` pixels, the bits of a depth beyond which no hit gets in. May be null.
  uint32_t* limits;
  int limit_columns, limit_rows;
};

/// Primitives [first, end). Only the GPU knows how many a batch has.
struct Chunk {
  uint32_t first, end;

  ISOLENS_SHARED Chunk(const RasterWork& work, uint32_t index) {
    const uint32_t start = work.screen.batch.range.first;
    const uint32_t count = larger(work.screen.end_primitive(), start) - start;
    const uint32_t stride = work.chunk_count * shortest_chunk;
    const uint32_t length = (count + stride - 1) / stride * shortest_chunk;
    first = start + smaller(index * length, count);
    end = start + smaller((index + 1) * length, count);
  }
};

/// Also resets the limits.
void order_chunks(const Device& device, const RasterWork& work);
void draw_small_primitives(const Device& device, const RasterWork& work);
void draw_larger_faces(const Device& device, const RasterWork& work);
void resolve_hits(const Device& device, const RasterWork& work, const ArrayWriter& writer);
void resolve_hits(const Device& device, const RasterWork& work, const FragmentMerger& merger);
void shade_pixels(const Device& device, const Shading& shading);

}  // namespace isolens::kernels::cuda
