// The passes that read whole bricks of voxels, a warp to a brick.
#pragma once

#include "kernels/cuda/brick_kernels.h"
#include "kernels/cuda/device/warp.cuh"
#include "kernels/shared/cubes/brick_count.h"

namespace isolens::kernels::cuda {

/// Calls `visit(z, values)` with this lane's voxel of each row of a slice of the window, whose first is
/// `origin`. Voxels outside the volume repeat the nearest one inside.
template <int Slices = window_side, class Stored, class Visit>
__device__ __forceinline__ void for_each_window_slice(const BrickGrid& grid, const Stored* voxels,
                                                      Int3 origin, Visit visit) {
  // The loads of this many slices are in flight at once.
  constexpr int slices_at_once = sizeof(Stored) <= 4 ? 3 : 1;
  const Stored* slice = voxels + grid.offset(grid.nearest_voxel(origin));
  const auto has_next = [](int index, int count) { return index >= 0 && index + 1 < count; };
  uint32_t row_steps[window_side];
#pragma unroll
  for (int y = 0; y < window_side; ++y) row_steps[y] = has_next(origin.y + y, grid.dims.y) ? grid.dims.x : 0;
#pragma unroll 1
  for (int first_z = 0; first_z < Slices; first_z += slices_at_once) {
    Stored values[slices_at_once * window_side];
#pragma unroll
    for (int z = 0; z < slices_at_once; ++z) {
      const Stored* row = slice;
#pragma unroll
      for (int y = 0; y < window_side; ++y) {
        values[z * window_side + y] = *row;
        row += row_steps[y];
      }
      if (has_next(origin.z + first_z + z, grid.dims.z)) slice += grid.offset({0, 0, 1});
    }
#pragma unroll
    for (int z = 0; z < slices_at_once; ++z) visit(first_z + z, values + z * window_side);
  }
}

template <class Stored>
__device__ __forceinline__ Stored first_of_row(const BrickGrid& grid, const Stored* voxels, Int3 origin,
                                               int row) {
  return voxels[grid.offset(grid.nearest_voxel(window_row_start(origin, row)))];
}

template <class Stored>
__device__ __forceinline__ void measure_bricks(const BrickGrid& grid, uint32_t brick_count,
                                               const Stored* voxels, BrickRange* ranges) {
  for (uint32_t brick = warp_in_grid(); brick < brick_count; brick += warps_in_grid()) {
    const Int3 origin = grid.origin(brick);
    auto min = to_comparable(first_of_row(grid, voxels, origin, 0));
    auto max = min;
    const auto include = [&](Stored value) {
      min = range_minimum(to_comparable(value), min);
      max = range_maximum(to_comparable(value), max);
    };
    for_each_window_slice(grid, voxels, origin + Int3{1 + lane_index(), 0, 0},
                          [&](int /*z*/, const Stored* values) {
                            for (int y = 0; y < window_side; ++y) include(values[y]);
                          });
    for (int row = lane_index(); row < window_rows; row += warp_size)
      include(first_of_row(grid, voxels, origin, row));

    BrickRange range{static_cast<double>(min), static_cast<double>(max)};
    for (int step = 1; step < warp_size; step *= 2) {
      range = {range_minimum(__shfl_xor_sync(all_lanes, range.min, step), range.min),
               range_maximum(__shfl_xor_sync(all_lanes, range.max, step), range.max)};
    }
    if (lane_index() == 0) ranges[brick] = range;
  }
}

struct Window {
  uint32_t votes[window_rows];
  uint64_t high[window_rows];
  uint64_t usable[window_rows];
};

/// A warp finds which voxels are high in some slices of the window, but for its first column. The lanes start
/// at voxels 1 to 32 of its first row.
template <int Slices, class Stored>
__device__ __forceinline__ void vote_on_slices(const BrickGrid& grid, const Field<Stored>& field, Int3 origin,
                                               int first_slice, Window& window) {
  for_each_window_slice<Slices>(grid, field.data, origin + Int3{0, 0, first_slice},
                                [&](int z, const Stored* values) {
                                  uint32_t votes[window_side];
#pragma unroll
                                  for (int y = 0; y < window_side; ++y)
                                    votes[y] = __ballot_sync(all_lanes, field.is_high(values[y]));
                                  // One branch serves all the stores, since a predicated store works its
                                  // address out anew.
                                  if (lane_index() != 0) return;
#pragma unroll
                                  for (int y = 0; y < window_side; ++y)
                                    window.votes[(first_slice + z) * window_side + y] = votes[y];
                                });
}

template <class Stored>
__device__ __forceinline__ void cut_voted_row(const Extraction& extraction, const BrickContext& brick,
                                              int row, bool is_first_high, Window& window) {
  const WindowRow cut =
      cut_row<Stored>(extraction, brick, row, uint64_t{window.votes[row]} << 1 | uint64_t{is_first_high});
  window.high[row] = cut.high;
  window.usable[row] = cut.usable;
}

template <class Stored>
__device__ __forceinline__ void read_window(const Extraction& extraction, const BrickContext& brick,
                                            Window& window) {
  constexpr int rows_per_lane = (window_rows + warp_size - 1) / warp_size;
  const Field<Stored> field(extraction);
  Stored firsts[rows_per_lane]{};
#pragma unroll
  for (int turn = 0; turn < rows_per_lane; ++turn) {
    if (brick.first_column != Highs::some) break;
    firsts[turn] = first_of_row(extraction.grid, field.data, brick.origin,
                                smaller(turn * warp_size + lane_index(), window_rows - 1));
  }
  vote_on_slices<window_side>(extraction.grid, field, brick.origin + Int3{1 + lane_index(), 0, 0}, 0, window);
  __syncwarp();
#pragma unroll
  for (int turn = 0; turn < rows_per_lane; ++turn) {
    const int row = turn * warp_size + lane_index();
    if (row >= window_rows) continue;
    const bool is_first_high =
        brick.first_column == Highs::some ? field.is_high(firsts[turn]) : brick.first_column == Highs::all;
    cut_voted_row<Stored>(extraction, brick, row, is_first_high, window);
  }
  __syncwarp();
}

template <class Stored>
__device__ __forceinline__ void count_bricks(const BrickWork& work) {
  __shared__ Window windows[warps_per_block];
  Window& window = windows[warp_in_block()];
  const uint32_t selected = work.counters->selected;
  for (uint32_t slot = warp_in_grid(); slot < selected; slot += warps_in_grid()) {
    const uint32_t brick = work.active_bricks[slot];
    const BrickContext context(work.extraction, brick, work.ranges);
    read_window<Stored>(work.extraction, context, window);

    // Past the capacity a brick is still counted, so that one more attempt is enough.
    BrickSurface* surface = slot < work.slot_capacity ? work.surfaces + slot : nullptr;
    // Vertices are counted in the low half and faces in the high one, since a brick has fewer than 2^16 of
    // either.
    uint32_t total = 0;
#pragma unroll 1
    for (int row = lane_index(); row < brick_rows; row += warp_size) {
      RowSurface counted =
          count_row<Stored>(work.extraction, *work.table, context.origin, row, window.high, window.usable);
      const uint32_t own = counted.edges.count() | counted.face_count << 16;
      const uint32_t through_own = total + warp_inclusive_sum(own);
      total = from_last_lane(through_own);
      if (surface == nullptr) continue;
      counted.edges.first_vertex = (through_own - own) & 0xffffU;
      surface->edges[row] = counted.edges;
      surface->cells[row] = counted.cells;
      surface->first_face[row] = static_cast<uint16_t>((through_own - own) >> 16);
    }
    if (surface != nullptr) {
      for (int row = lane_index(); row < window_rows; row += warp_size) surface->high[row] = window.high[row];
    }
    if (lane_index() == 0 && total != 0) {
      work.firsts[brick] = {total & 0xffffU, total >> 16};
      atomicAdd(&work.group_sizes[brick / brick_group_size].vertices, total & 0xffffU);
      atomicAdd(&work.group_sizes[brick / brick_group_size].faces, total >> 16);
    }
    __syncwarp();
  }
}

/// Counting is held to the registers that let this many blocks share a multiprocessor.
inline constexpr int resident_counting_blocks = 6;

#define ISOLENS_DEFINE_COUNTING_KERNELS(suffix, Stored)                                     \
  extern "C" __global__ void __launch_bounds__(threads_per_block) measure_bricks_##suffix(  \
      BrickGrid grid, uint32_t brick_count, const void* voxels, BrickRange* ranges) {       \
    measure_bricks(grid, brick_count, static_cast<const Stored*>(voxels), ranges);          \
  }                                                                                         \
  extern "C" __global__ void __launch_bounds__(threads_per_block, resident_counting_blocks) \
      count_bricks_##suffix(const __grid_constant__ BrickWork work) {                       \
    count_bricks<Stored>(work);                                                             \
  }
ISOLENS_STORED_TYPES(ISOLENS_DEFINE_COUNTING_KERNELS)

}  // namespace isolens::kernels::cuda
