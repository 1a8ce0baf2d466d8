// The passes that read whole bricks of voxels, a warp to a brick.
#include "kernels/cuda/brick_kernels.h"
#include "kernels/cuda/warp.cuh"
#include "kernels/shared/brick_count.h"

namespace isolens::kernels::cuda {
namespace {

constexpr int warps_per_block = 4;
constexpr int threads_per_block = warps_per_block * warp_size;

/// Calls `visit(row, value)` with this lane's voxel of each window row; the lanes hold voxels 1 to 32.
/// Voxels outside the volume repeat the nearest one inside.
template <class Stored, class Visit>
__device__ __forceinline__ void for_each_window_row(const BrickGrid& grid, const Stored* voxels, Int3 origin,
                                                    Visit visit) {
  const Stored* column = voxels + smaller(origin.x + 1 + lane_index(), grid.dims.x - 1);
  const Stored* rows[window_side];
#pragma unroll
  for (int y = 0; y < window_side; ++y)
    rows[y] = column + grid.offset({0, clamped(origin.y + y, 0, grid.dims.y - 1), 0});
#pragma unroll 1
  for (int z = 0; z < window_side; ++z) {
    const int64_t slice = grid.offset({0, 0, clamped(origin.z + z, 0, grid.dims.z - 1)});
    Stored values[window_side];
#pragma unroll
    for (int y = 0; y < window_side; ++y) values[y] = rows[y][slice];
#pragma unroll
    for (int y = 0; y < window_side; ++y) visit(z * window_side + y, values[y]);
  }
}

template <class Stored>
__device__ __forceinline__ Stored first_of_row(const BrickGrid& grid, const Stored* voxels, Int3 origin,
                                               int row) {
  return voxels[grid.offset(grid.nearest_voxel(window_row_start(origin, row)))];
}

template <class Stored>
__global__ void __launch_bounds__(threads_per_block)
    measure(BrickGrid grid, uint32_t brick_count, const Stored* voxels, BrickRange* ranges) {
  for (uint32_t brick = warp_in_grid(); brick < brick_count; brick += warps_in_grid()) {
    const Int3 origin = grid.origin(brick);
    auto min = to_comparable(first_of_row(grid, voxels, origin, 0));
    auto max = min;
    const auto include = [&](int /*row*/, Stored value) {
      min = range_minimum(to_comparable(value), min);
      max = range_maximum(to_comparable(value), max);
    };
    for_each_window_row(grid, voxels, origin, include);
    for (int row = lane_index(); row < window_rows; row += warp_size)
      include(row, first_of_row(grid, voxels, origin, row));

    BrickRange range{static_cast<double>(min), static_cast<double>(max)};
    for (int step = 1; step < warp_size; step *= 2) {
      range = {range_minimum(__shfl_xor_sync(all_lanes, range.min, step), range.min),
               range_maximum(__shfl_xor_sync(all_lanes, range.max, step), range.max)};
    }
    if (lane_index() == 0) ranges[brick] = range;
  }
}

struct Window {
  uint64_t high[window_rows];
  uint64_t usable[window_rows];
};

template <class Stored>
__device__ __forceinline__ void read_window(const Extraction& extraction, const BrickContext& brick,
                                            Window& window) {
  constexpr int rows_per_lane = (window_rows + warp_size - 1) / warp_size;
  const Field<Stored> field(extraction);
  Stored firsts[rows_per_lane];
#pragma unroll
  for (int turn = 0; turn < rows_per_lane; ++turn) {
    firsts[turn] = first_of_row(extraction.grid, field.data, brick.origin,
                                smaller(turn * warp_size + lane_index(), window_rows - 1));
  }
  for_each_window_row(extraction.grid, field.data, brick.origin, [&](int row, Stored value) {
    const uint32_t bits = __ballot_sync(all_lanes, field.is_high(value));
    if (lane_index() == 0) window.high[row] = bits;
  });
  __syncwarp();
#pragma unroll
  for (int turn = 0; turn < rows_per_lane; ++turn) {
    const int row = turn * warp_size + lane_index();
    if (row >= window_rows) continue;
    const WindowRow cut = cut_row<Stored>(extraction, brick, row,
                                          window.high[row] << 1 | uint64_t{field.is_high(firsts[turn])});
    window.high[row] = cut.high;
    window.usable[row] = cut.usable;
  }
  __syncwarp();
}

template <class Stored>
__global__ void __launch_bounds__(threads_per_block) count(const __grid_constant__ BrickWork work) {
  __shared__ Window windows[warps_per_block];
  Window& window = windows[warp_in_block()];
  const uint32_t selected = work.counters->selected;
  for (uint32_t slot = warp_in_grid(); slot < selected; slot += warps_in_grid()) {
    const uint32_t brick = work.active_bricks[slot];
    const BrickContext context(work.extraction, brick, work.ranges);
    read_window<Stored>(work.extraction, context, window);

    // Past the capacity a brick is still counted, so that one more attempt is enough.
    BrickSurface* surface = slot < work.slot_capacity ? work.surfaces + slot : nullptr;
    // Vertices in the low half and faces in the high one: a brick has fewer than 2^16 of either.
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

}  // namespace

void measure_bricks(const Device& device, const Voxels& voxels, BrickRange* ranges) {
  const BrickGrid grid = BrickGrid::of(voxels.dims);
  with_stored_type(voxels.type, [&](auto stored) {
    using Stored = decltype(stored);
    measure<<<device.blocks_for(grid.count(), warps_per_block, 256), threads_per_block, 0, device.stream()>>>(
        grid, static_cast<uint32_t>(grid.count()), static_cast<const Stored*>(voxels.data), ranges);
  });
}

void count_bricks(const Device& device, const BrickWork& work) {
  const size_t expected = work.slot_capacity != 0 ? work.slot_capacity : work.brick_count;
  with_stored_type(work.extraction.type, [&](auto stored) {
    count<decltype(stored)>
        <<<device.blocks_for(expected, warps_per_block, 128), threads_per_block, 0, device.stream()>>>(work);
  });
}

}  // namespace isolens::kernels::cuda
