// The kernels that find and extract the bricks that may be seen, and what the host tells them.
#pragma once

#include "kernels/cuda/raster_kernels.h"
#include "kernels/shared/filters/edit_vertex.h"

namespace isolens::kernels::cuda {

/// A coarse limit covers this many fine ones each way, and so as many pixels as a warp has lanes.
inline constexpr int limits_per_coarse = warp_size / limit_side;

/// The first round takes the bricks that the estimate calls for. The second takes those that the first left
/// uncovered, which makes the picture exact however wrong the estimate was.
enum class Round : uint8_t { estimated, remaining };

/// Three warps each read three slices of a window, and have a thread for each of its rows.
inline constexpr int lone_brick_threads = 3 * warp_size;
inline constexpr int resident_lone_bricks = 10;
inline constexpr int listing_threads = 512;

/// Atomics on one cache line wait for each other, so the busy counters lie apart.
struct VisibleCounters {
  static constexpr size_t cache_line = 128;

  /// It holds the vertices in its high half and the faces in its low half, so that both are taken at once.
  /// It goes on counting past the capacity.
  alignas(cache_line) SharedSum allocated;
  /// These are what the present round has written.
  alignas(cache_line) GrowingRange vertices;
  alignas(cache_line) GrowingRange primitives;
  uint32_t active, chosen_cubes;
  alignas(cache_line) uint32_t in_view;
  /// There is one for each round.
  uint32_t chosen[2];

  ISOLENS_SHARED static MeshSize unpacked(SharedSum size) {
    return {static_cast<uint32_t>(size >> 32), static_cast<uint32_t>(size)};
  }
  ISOLENS_SHARED static bool fits(SharedSum size, MeshSize capacity) {
    return unpacked(size).vertices <= capacity.vertices && unpacked(size).faces <= capacity.faces;
  }
};

/// What the host is told of the counters.
struct VisibleReport {
  SharedSum allocated;
  uint32_t active, chosen_cubes, primitives;
};

/// Depths at even steps over the viewport's rectangle, row by row.
struct DepthGrid {
  float* depths;
  int columns, rows;

  ISOLENS_SHARED int count() const { return columns * rows; }
  ISOLENS_SHARED float& at(int column, int row) const { return depths[row * columns + column]; }
};

struct alignas(8) ListedBrick {
  uint32_t brick;
  /// Each cube has a bit. In `in_view` those are set that no round has chosen yet, and in `chosen` those that
  /// the present round has.
  uint32_t cubes;
};

struct VisibleWork {
  Screen screen;
  Extraction extraction;
  VertexEdits edits;
  uint32_t brick_count;
  const BrickRange* ranges;
  const CellTable* table;
  /// These are what earlier batches drew, or null.
  const Fragment* fragments;

  VisibleCounters* counters;
  ListedBrick* in_view;
  ListedBrick* chosen;

  /// The estimates lie at the corners of squares. Each limit is the farthest depth within its square.
  DepthGrid estimates, limits, coarse_limits;
  /// The estimates lie this many pixels apart.
  int estimate_spacing;
  PartialOutput output;
};

/// Estimating also resets the counters.
ISOLENS_KERNEL(cubes_module, estimate_depths, ISOLENS_GRID_CONSTANT VisibleWork work);
ISOLENS_KERNEL(cubes_module, list_bricks_in_view, ISOLENS_GRID_CONSTANT VisibleWork work);
ISOLENS_KERNEL(cubes_module, choose_bricks, ISOLENS_GRID_CONSTANT VisibleWork work, Round round);
/// Finding the limits also readies both sets of counters for the second round.
ISOLENS_KERNEL(cubes_module, find_limits, ISOLENS_GRID_CONSTANT VisibleWork work, const HitKey* keys,
               RasterCounters* raster_counters);
ISOLENS_KERNEL(cubes_module, edit_vertices, ISOLENS_GRID_CONSTANT VisibleWork work);
ISOLENS_KERNEL(cubes_module, drop_faces_beyond_rim, ISOLENS_GRID_CONSTANT VisibleWork work);
ISOLENS_KERNEL(cubes_module, report_counters, const VisibleCounters* counters, VisibleReport* on_host);

#define ISOLENS_DECLARE_LONE_BRICK_KERNEL(suffix, Stored)                                            \
  ISOLENS_KERNEL(cubes_module, extract_lone_bricks_##suffix, ISOLENS_GRID_CONSTANT VisibleWork work, \
                 Round round);
ISOLENS_STORED_TYPES(ISOLENS_DECLARE_LONE_BRICK_KERNEL)

}  // namespace isolens::kernels::cuda
