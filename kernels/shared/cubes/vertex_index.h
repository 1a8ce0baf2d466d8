// Vertices are welded with no sort or hash: a vertex's index is a popcount away from its row's first.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/cubes/cell_table.h"

namespace isolens::kernels {

/// What the counting pass and the scan found.
struct CountedBricks {
  /// Each brick has its place in `surfaces`, or no_slot.
  const uint32_t* slots;
  const BrickSurface* surfaces;
  /// Each brick has its first vertex and face, and one more entry holds the totals.
  const MeshSize* firsts;
};

/// A brick whose edges the cells of another may use.
struct NeighbourBrick {
  const BrickSurface* surface;
  uint32_t first_vertex;

  /// Returns a row whose `first_vertex` is counted from the start of the mesh.
  ISOLENS_SHARED RowEdges row(int brick_row) const {
    if (surface == nullptr) return {};
    RowEdges edges = surface->edges[brick_row];
    edges.first_vertex += first_vertex;
    return edges;
  }
};

/// `corner` is x + 2y + 4z, for the brick that lies (x, y, z) further on.
ISOLENS_SHARED NeighbourBrick find_neighbour(const BrickGrid& grid, const CountedBricks& counted,
                                             uint32_t brick, Int3 origin, int corner) {
  const Int3 step = corner_step(corner);
  const Int3 its_origin = origin + brick_corner_step(corner);
  if (smallest(grid.dims - its_origin) <= 0) return {nullptr, 0};
  const uint32_t neighbour = brick + (step.z * grid.bricks.y + step.y) * grid.bricks.x + step.x;
  const uint32_t slot = counted.slots[neighbour];
  return {slot == no_slot ? nullptr : counted.surfaces + slot, counted.firsts[neighbour].vertices};
}

/// The indices of all vertices on the edges of one brick's cells.
struct VertexIndex {
  /// The vertices on one row's edges along one axis.
  struct alignas(8) Run {
    uint32_t edges;
    uint32_t first_vertex;
  };

  /// Each row of the window has its x, y and z edges, then the y and z edges of the next brick along x.
  Run runs[window_rows * runs_per_row];

  ISOLENS_SHARED void fill_row(const NeighbourBrick* neighbours, int window_row) {
    const int y = window_row % window_side;
    const int z = window_row / window_side;
    const NeighbourBrick* pair = neighbours + 2 * (y / brick_side + 2 * (z / brick_side));
    const int brick_row = y % brick_side + z % brick_side * brick_side;
    const RowEdges own = pair[0].row(brick_row);
    const RowEdges next = pair[1].row(brick_row);
    const uint32_t own_y = own.first_vertex + count_bits(own.along_x);
    const uint32_t next_y = next.first_vertex + count_bits(next.along_x);
    Run* row = runs + window_row * runs_per_row;
    row[0] = {own.along_x, own.first_vertex};
    row[1] = {own.along_y, own_y};
    row[2] = {own.along_z, own_y + count_bits(own.along_y)};
    row[3] = {next.along_y, next_y};
    row[4] = {next.along_z, next_y + count_bits(next.along_y)};
  }

  /// Finds the vertices of a triangle of the cell table, in cell `x` of a row of the window.
  ISOLENS_SHARED Face face(uint32_t window_row, uint32_t x, uint32_t triangle, bool reversed) const {
    const auto vertex = [&](int corner) {
      const uint32_t place = edge_of_corner(triangle, corner);
      const uint32_t voxel_x = x + (place & 1);
      const Run run = runs[window_row * runs_per_row + (place >> 1) + 2 * (voxel_x >> 5)];
      return run.first_vertex + count_bits(run.edges & ((1U << (voxel_x & 31)) - 1));
    };
    const Face forward{vertex(0), vertex(1), vertex(2)};
    return reversed ? Face{forward.z, forward.y, forward.x} : forward;
  }
};

}  // namespace isolens::kernels
