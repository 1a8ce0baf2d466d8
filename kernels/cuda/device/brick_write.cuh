// The pass that writes the mesh, a block to a brick. Bits are spread over lanes by rank, so that every lane
// has work however sparse the brick, and neighbouring lanes write neighbouring addresses.
#pragma once

#include "kernels/cuda/brick_kernels.h"
#include "kernels/cuda/device/warp.cuh"
#include "kernels/shared/cubes/brick_count.h"

namespace isolens::kernels::cuda {

/// A warp queues the triangles of 32 cells. From its lowest bit, an entry holds three edge places (22 bits),
/// the cell's x (5) and its row in the warp (5).
using TriangleQueue = uint32_t[warp_size * max_cell_triangles];

struct BrickTables {
  NeighbourBrick neighbours[8];
  VertexIndex index;
  uint64_t high[window_rows];
  /// Each row's first vertex, counted from the brick's.
  uint16_t first_vertex[brick_rows];
  TriangleQueue queues[brick_rows / warp_size];
};

template <class Stored>
__device__ __forceinline__ void write_vertices(const BrickWork& work, const BrickTables& tables, Int3 origin,
                                               uint32_t first, uint32_t count) {
  for (uint32_t rank = threadIdx.x; rank < count; rank += brick_rows) {
    int row = 0;
    for (int step = brick_rows / 2; step > 0; step /= 2)
      row += tables.first_vertex[row + step] <= rank ? step : 0;
    const VertexIndex::Run* runs = tables.index.runs + window_row_of(row) * runs_per_row;
    const uint32_t vertex = first + rank;
    const int axis = (runs[1].first_vertex <= vertex ? 1 : 0) + (runs[2].first_vertex <= vertex ? 1 : 0);
    const int x = nth_bit(runs[axis].edges, static_cast<int>(vertex - runs[axis].first_vertex));
    write_vertex<Stored>(work.extraction, {brick_row_start(origin, row) + Int3{x, 0, 0}, axis}, work.mesh,
                         vertex);
  }
}

/// What turns a brick's cells into faces.
struct FaceSource {
  Face* faces;
  const CellTable& table;
  const VertexIndex& index;
  const uint64_t* high;
  bool is_reversed;
  /// If it is given, each face gets the rank of its cell.
  uint64_t* ranks = nullptr;
  uint32_t brick = 0;
};

/// Each lane brings the cells of one row. The warp's `first_row` starts a slice.
__device__ __forceinline__ void write_faces(const FaceSource& source, int first_row, uint32_t cells,
                                            uint32_t* queue, uint32_t first_face) {
  const uint32_t cells_through_row = warp_inclusive_sum(__popc(cells));
  const uint32_t cells_before_row = cells_through_row - __popc(cells);
  const uint32_t cell_count = from_last_lane(cells_through_row);

  for (uint32_t first_cell = 0; first_cell < cell_count; first_cell += warp_size) {
    const uint32_t rank = smaller(first_cell + lane_index(), cell_count - 1);
    int owner = 0;
    for (int step = warp_size / 2; step > 0; step /= 2) {
      owner += __shfl_sync(all_lanes, cells_before_row, owner + step) <= rank ? step : 0;
    }
    const int x = nth_bit(__shfl_sync(all_lanes, cells, owner),
                          static_cast<int>(rank - __shfl_sync(all_lanes, cells_before_row, owner)));
    const int row = first_row + owner;
    const CellTriangles cell = source.table.cases[CellRow(source.high, row).cell_case(x)];
    const uint32_t own = first_cell + lane_index() < cell_count ? cell.count : 0;
    const uint32_t through_own = warp_inclusive_sum(own);
#pragma unroll
    for (uint32_t triangle = 0; triangle < max_cell_triangles; ++triangle) {
      if (triangle < own)
        queue[through_own - own + triangle] = cell.triangles[triangle] | x << 22 | owner << 27;
    }
    __syncwarp();

    const uint32_t face_count = from_last_lane(through_own);
#pragma unroll 1
    for (uint32_t face = lane_index(); face < face_count; face += warp_size) {
      const uint32_t triangle = queue[face];
      const uint32_t own_row = triangle >> 27;
      if (source.ranks != nullptr)
        source.ranks[first_face + face] =
            rank_in_brick(source.brick, first_row + static_cast<int>(own_row), 0, triangle >> 22 & 31);
      source.faces[first_face + face] =
          source.index.face(window_row_of(first_row) + own_row + own_row / brick_side, triangle >> 22 & 31,
                            triangle, source.is_reversed);
    }
    first_face += face_count;
    __syncwarp();
  }
}

template <class Stored>
__device__ __forceinline__ void write_bricks(const BrickWork& work) {
  __shared__ BrickTables tables;
  const CountedBricks counted{work.slots, work.surfaces, work.firsts};
  const auto own_row = static_cast<int>(threadIdx.x);
  const uint32_t to_write = work.counters->to_write;
  for (uint32_t slot = blockIdx.x; slot < to_write; slot += gridDim.x) {
    const BrickSurface& surface = work.surfaces[slot];
    const uint32_t brick = work.active_bricks[slot];
    const uint32_t cells = surface.cells[own_row];
    const uint32_t first_face_of_warp = surface.first_face[own_row - lane_index()];
    tables.first_vertex[own_row] = static_cast<uint16_t>(surface.edges[own_row].first_vertex);
    for (int row = own_row; row < window_rows; row += brick_rows) tables.high[row] = surface.high[row];

    const Int3 origin = work.extraction.grid.origin(brick);
    const MeshSize first = work.firsts[brick];
    const uint32_t vertex_count = work.firsts[brick + 1].vertices - first.vertices;
    if (own_row < 8)
      tables.neighbours[own_row] = find_neighbour(work.extraction.grid, counted, brick, origin, own_row);
    __syncthreads();
    for (int row = own_row; row < window_rows; row += brick_rows)
      tables.index.fill_row(tables.neighbours, row);
    __syncthreads();

    write_vertices<Stored>(work, tables, origin, first.vertices, vertex_count);
    write_faces({work.mesh.faces, *work.table, tables.index, tables.high, work.extraction.reverse_winding},
                warp_in_block() * warp_size, cells, tables.queues[warp_in_block()],
                first.faces + first_face_of_warp);
    __syncthreads();
  }
}

/// Writing is held to the registers that let this many blocks share a multiprocessor.
inline constexpr int resident_writing_blocks = 16;

#define ISOLENS_DEFINE_WRITING_KERNEL(suffix, Stored)                               \
  extern "C" __global__ void __launch_bounds__(brick_rows, resident_writing_blocks) \
      write_bricks_##suffix(const __grid_constant__ BrickWork work) {               \
    write_bricks<Stored>(work);                                                     \
  }
ISOLENS_STORED_TYPES(ISOLENS_DEFINE_WRITING_KERNEL)

}  // namespace isolens::kernels::cuda
