// The kernels of rasterizing and shading, and what the host tells them.
#pragma once

#include "kernels/cuda/kernel.h"
#include "kernels/shared/raster/resolve.h"

namespace isolens::kernels::cuda {

inline constexpr HitKey no_hit = ~HitKey{0};

/// Which of 32 consecutive faces were too large for one thread.
struct DeferredFaces {
  uint32_t first_face;
  uint32_t mask;
};

/// The queue of large faces has this many places, which bounds its memory.
inline constexpr uint32_t max_large_faces = 1 << 16;

/// Both counters are zero between batches.
struct RasterCounters {
  uint32_t deferred;
  uint32_t large;
};

/// A batch is cut into chunks of consecutive primitives, each for one block.
inline constexpr uint32_t max_chunks = 1 << 14;
inline constexpr uint32_t shortest_chunk = 128;

/// The coarse depth buffer has one limit for each square of this many pixels a side.
inline constexpr int limit_side = 8;

/// The indices [first, end) of a mesh that kernels add to.
struct GrowingRange {
  uint32_t first, end;
};

struct RasterWork {
  Screen screen;
  /// If it is given, it takes the place of the batch's range.
  const GrowingRange* range;
  /// The shape is (layers, samples, rows, columns), nearest first. Every key is no_hit between batches.
  HitKey* keys;
  size_t layer_size;
  RasterCounters* counters;
  /// There is room for one for each 32 faces, so it cannot overflow.
  DeferredFaces* deferred;
  /// These faces span several tiles. One that finds no room here is drawn by the warp that found it.
  uint32_t* large_faces;
  uint32_t chunk_count;
  /// It is null when the chunks are drawn in their own order.
  uint16_t* chunk_order;
  /// Each square of `limit_side` pixels has the bits of a depth beyond which no hit gets in. It may be null.
  uint32_t* limits;
  int limit_columns, limit_rows;
};

/// A chunk holds the primitives [first, end). Only the GPU knows how many a batch has.
struct Chunk {
  uint32_t first, end;

  ISOLENS_SHARED Chunk(const RasterWork& work, uint32_t index) {
    const auto [start, stop] = work.range != nullptr
                                   ? *work.range
                                   : GrowingRange{work.screen.batch.range.first, work.screen.end_primitive()};
    const uint32_t count = larger(stop, start) - start;
    const uint32_t stride = work.chunk_count * shortest_chunk;
    const uint32_t length = (count + stride - 1) / stride * shortest_chunk;
    first = start + smaller(index * length, count);
    end = start + smaller((index + 1) * length, count);
  }
};

/// A block of `sort_chunks` has a thread for each bucket of depths.
inline constexpr int depth_buckets = warp_size * warp_size;
/// At most this many warps share one large face.
inline constexpr int warps_per_large_face = 128;
/// A warp of `write_arrays` stages this many slots in shared memory.
inline constexpr int resolved_slots_per_warp = 128;
/// The busiest kernels are held to the registers that let this many blocks share a multiprocessor.
inline constexpr int resident_raster_blocks = 8;

/// Sorting also resets the limits.
ISOLENS_KERNEL(raster_module, sort_chunks, ISOLENS_GRID_CONSTANT RasterWork work);

// One of these draws the small primitives, and defers the faces that are larger.
ISOLENS_KERNEL(raster_module, draw_points, ISOLENS_GRID_CONSTANT RasterWork work);
ISOLENS_KERNEL(raster_module, draw_plain_faces, ISOLENS_GRID_CONSTANT RasterWork work);
ISOLENS_KERNEL(raster_module, draw_plain_ranked_faces, ISOLENS_GRID_CONSTANT RasterWork work);
ISOLENS_KERNEL(raster_module, draw_multisampled_faces, ISOLENS_GRID_CONSTANT RasterWork work);
ISOLENS_KERNEL(raster_module, draw_layered_faces, ISOLENS_GRID_CONSTANT RasterWork work);
ISOLENS_KERNEL(raster_module, draw_blurred_faces, ISOLENS_GRID_CONSTANT RasterWork work);

ISOLENS_KERNEL(raster_module, draw_deferred_faces, ISOLENS_GRID_CONSTANT RasterWork work);
ISOLENS_KERNEL(raster_module, draw_large_faces, ISOLENS_GRID_CONSTANT RasterWork work);

// One of these resolves the hits.
ISOLENS_KERNEL(raster_module, write_arrays, ISOLENS_GRID_CONSTANT RasterWork work, ArrayWriter writer);
ISOLENS_KERNEL(raster_module, describe_one_layer, ISOLENS_GRID_CONSTANT RasterWork work,
               FragmentMerger merger);
ISOLENS_KERNEL(raster_module, merge_one_layer, ISOLENS_GRID_CONSTANT RasterWork work, FragmentMerger merger);
ISOLENS_KERNEL(raster_module, merge_layers, ISOLENS_GRID_CONSTANT RasterWork work, FragmentMerger merger);

/// This one takes one sample and one layer.
ISOLENS_KERNEL(raster_module, shade_plain_single, ISOLENS_GRID_CONSTANT Shading shading);
ISOLENS_KERNEL(raster_module, shade_plain, ISOLENS_GRID_CONSTANT Shading shading);
ISOLENS_KERNEL(raster_module, shade_styled, ISOLENS_GRID_CONSTANT Shading shading);

}  // namespace isolens::kernels::cuda
