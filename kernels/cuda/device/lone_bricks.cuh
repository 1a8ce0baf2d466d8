// The pass that counts and writes each chosen brick in one go, a block to a brick, and those that then edit
// what it wrote.
#pragma once

#include "kernels/cuda/device/brick_count.cuh"
#include "kernels/cuda/device/brick_write.cuh"
#include "kernels/cuda/visible_kernels.h"
#include "kernels/shared/raster/brick_bounds.h"

namespace isolens::kernels::cuda {

inline constexpr int lone_brick_warps = lone_brick_threads / warp_size;

/// Until the mesh is written, each thread looks after the row of the window that has its number.
struct LoneBrick {
  Window window;
  uint32_t cells[brick_rows];
  VertexIndex index;
  /// Each row has its first vertex in the low half and its first face in the high, counted from the brick's.
  uint32_t firsts[lone_brick_threads];
  uint32_t warp_totals[lone_brick_warps];
  SharedSum place;
  TriangleQueue queues[lone_brick_warps];
};

/// The bits of voxels that no cell of the `wanted` columns touches may be anything.
template <class Stored>
__device__ __forceinline__ void read_window_together(const Extraction& extraction, const BrickContext& brick,
                                                     uint32_t wanted, Window& window) {
  constexpr int slices_per_warp = window_side / lone_brick_warps;
  const Field<Stored> field(extraction);
  const bool reads_first =
      brick.first_column == Highs::some && (wanted & 1) != 0 && threadIdx.x < window_rows;
  const auto row = static_cast<int>(threadIdx.x);
  const Stored first = reads_first ? first_of_row(extraction.grid, field.data, brick.origin, row) : Stored{};
  // The lanes that are not needed read what others do, which saves whole cache lines.
  const int column =
      clamped(1 + lane_index(), larger(lowest_bit(wanted), 1), warp_size - __clz(static_cast<int>(wanted)));
  vote_on_slices<slices_per_warp>(extraction.grid, field, brick.origin + Int3{column, 0, 0},
                                  warp_in_block() * slices_per_warp, window);
  __syncthreads();
  if (row < window_rows)
    cut_voted_row<Stored>(extraction, brick, row,
                          reads_first ? field.is_high(first) : brick.first_column == Highs::all, window);
  __syncthreads();
}

__device__ __forceinline__ uint32_t columns_of(uint32_t cubes) {
  uint32_t columns = 0;
  for (int cube = 0; cube < cubes_per_brick; ++cube) columns |= (cubes >> cube & 1) * columns_of_cube(cube);
  return columns;
}

/// Returns where the brick ends in the arrays, which may be past their capacity.
__device__ __forceinline__ SharedSum allocate(const VisibleWork& work, MeshSize size) {
  // Counting stops here, long before a half could wrap around.
  constexpr MeshSize most{0x7fffffff, 0x7fffffff};
  VisibleCounters& counters = *work.counters;
  const SharedSum own = SharedSum{size.vertices} << 32 | size.faces;
  const SharedSum end = atomicAdd(&counters.allocated, own) + own;
  if (!VisibleCounters::fits(end, most)) atomicExch(&counters.allocated, SharedSum{most.vertices + 1} << 32);
  if (VisibleCounters::fits(end, work.output.capacity)) {
    const MeshSize ends = VisibleCounters::unpacked(end);
    atomicMax(&counters.vertices.end, ends.vertices);
    atomicMax(&counters.primitives.end, work.output.has_faces ? ends.faces : ends.vertices);
  }
  return end;
}

__device__ __forceinline__ void fill_runs(const WindowEdges& edges, uint32_t vertex, VertexIndex::Run* runs) {
  const uint64_t words[runs_per_row]{edges.along_x, edges.along_y, edges.along_z,
                                     edges.along_y >> brick_length, edges.along_z >> brick_length};
#pragma unroll
  for (int run = 0; run < runs_per_row; ++run) {
    runs[run] = {static_cast<uint32_t>(words[run]), vertex};
    vertex += __popc(static_cast<uint32_t>(words[run]));
  }
}

template <class Stored>
__device__ __forceinline__ void write_lone_vertices(const VisibleWork& work, const LoneBrick& own,
                                                    uint32_t brick, Int3 origin, uint32_t first,
                                                    uint32_t count) {
  for (uint32_t rank = threadIdx.x; rank < count; rank += lone_brick_threads) {
    const auto starts_by = [&](int row) { return (own.firsts[row] & 0xffffU) <= rank; };
    int row = (starts_by(warp_size) ? warp_size : 0) + (starts_by(2 * warp_size) ? warp_size : 0);
    for (int step = warp_size / 2; step > 0; step /= 2) row += starts_by(row + step) ? step : 0;
    const VertexIndex::Run* runs = own.index.runs + row * runs_per_row;
    const uint32_t vertex = first + rank;
    int run = 0;
#pragma unroll
    for (int later = 1; later < runs_per_row; ++later) run += runs[later].first_vertex <= vertex ? 1 : 0;
    // The last two runs hold the edges along y and z of the window's last column.
    const int x =
        run < 3 ? nth_bit(runs[run].edges, static_cast<int>(vertex - runs[run].first_vertex)) : brick_length;
    if (!work.output.has_faces)
      work.output.ranks[vertex] = rank_in_brick(brick, row - row / window_side, run, x);
    write_vertex<Stored>(work.extraction,
                         {window_row_start(origin, row) + Int3{x, 0, 0}, run < 3 ? run : run - 2},
                         work.output.mesh, vertex);
  }
}

template <class Stored>
__device__ __forceinline__ void extract_lone_brick(const VisibleWork& work, ListedBrick chosen,
                                                   LoneBrick& own) {
  const uint32_t brick = chosen.brick;
  const Extraction& extraction = work.extraction;
  const PartialOutput& output = work.output;
  const BrickContext context(extraction, brick, work.ranges);
  const uint32_t wanted = columns_of(chosen.cubes);
  read_window_together<Stored>(extraction, context, wanted, own.window);

  const int y = static_cast<int>(threadIdx.x) % window_side;
  const int z = static_cast<int>(threadIdx.x) / window_side;
  RowSurface row{};
  if (y < brick_side && z < brick_side) {
    row = count_row<Stored>(extraction, *work.table, context.origin, z * brick_side + y, own.window.high,
                            own.window.usable, wanted);
    own.cells[z * brick_side + y] = row.cells;
  }
  __syncthreads();
  WindowEdges edges{row.edges.along_x, row.edges.along_y, row.edges.along_z};
  if (output.has_faces && z < window_side) edges = edges_of_cells(own.window.high, own.cells, y, z);
  const uint32_t of_row = edges.count() | (output.has_faces ? row.face_count : 0) << 16;
  uint32_t before = warp_inclusive_sum(of_row) - of_row;
  if (lane_index() == warp_size - 1) own.warp_totals[warp_in_block()] = before + of_row;
  __syncthreads();
  uint32_t total = 0;
  for (int warp = 0; warp < lone_brick_warps; ++warp) {
    before += warp == warp_in_block() ? total : 0;
    total += own.warp_totals[warp];
  }
  if (total == 0) return;
  const MeshSize size{total & 0xffffU, total >> 16};
  own.firsts[threadIdx.x] = before;
  if (threadIdx.x == 0) own.place = allocate(work, size);
  __syncthreads();
  if (!VisibleCounters::fits(own.place, output.capacity)) return;
  const MeshSize end = VisibleCounters::unpacked(own.place);
  const MeshSize first{end.vertices - size.vertices, end.faces - size.faces};
  if (z < window_side)
    fill_runs(edges, first.vertices + (before & 0xffffU), own.index.runs + threadIdx.x * runs_per_row);
  __syncthreads();

  write_lone_vertices<Stored>(work, own, brick, context.origin, first.vertices, size.vertices);
  if (!output.has_faces) return;
  constexpr int rows_per_warp = (brick_side + lone_brick_warps - 1) / lone_brick_warps * brick_side;
  const int first_row = warp_in_block() * rows_per_warp;
  write_faces(
      {output.mesh.faces, *work.table, own.index, own.window.high, extraction.reverse_winding, output.ranks,
       brick},
      first_row,
      lane_index() < smaller(rows_per_warp, brick_rows - first_row) ? own.cells[first_row + lane_index()] : 0,
      own.queues[warp_in_block()], first.faces + (own.firsts[window_row_of(first_row)] >> 16));
}

template <class Stored>
__device__ __forceinline__ void extract_lone_bricks(const VisibleWork& work, Round round) {
  __shared__ LoneBrick own;
  const uint32_t count = work.counters->chosen[static_cast<int>(round)];
  for (uint32_t place = blockIdx.x; place < count; place += gridDim.x) {
    extract_lone_brick<Stored>(work, work.chosen[place], own);
    __syncthreads();
  }
}

#define ISOLENS_DEFINE_LONE_BRICK_KERNEL(suffix, Stored)                                    \
  extern "C" __global__ void __launch_bounds__(lone_brick_threads, resident_lone_bricks)    \
      extract_lone_bricks_##suffix(const __grid_constant__ VisibleWork work, Round round) { \
    extract_lone_bricks<Stored>(work, round);                                               \
  }
ISOLENS_STORED_TYPES(ISOLENS_DEFINE_LONE_BRICK_KERNEL)

template <class Visit>
__device__ __forceinline__ void for_each_in(GrowingRange range, Visit visit) {
  for (uint32_t index = range.first + blockIdx.x * blockDim.x + threadIdx.x; index < range.end;
       index += gridDim.x * blockDim.x)
    visit(index);
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    edit_vertices(const __grid_constant__ VisibleWork work) {
  for_each_in(work.counters->vertices, [&](uint32_t vertex) {
    edit_vertex(work.extraction, *work.table, work.edits, work.output, vertex);
  });
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    drop_faces_beyond_rim(const __grid_constant__ VisibleWork work) {
  for_each_in(work.counters->primitives,
              [&](uint32_t face) { drop_face_beyond_rim(work.output.mesh, face); });
}

}  // namespace isolens::kernels::cuda
