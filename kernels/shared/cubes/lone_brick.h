// A brick that is extracted alone cannot refer to its neighbours' vertices, so it makes all that its cells
// use. A vertex depends only on its edge, so the copies have the same bits.
#pragma once

#include "kernels/shared/cubes/edge_vertex.h"

namespace isolens::kernels {

/// Where lone bricks are written.
struct PartialOutput {
  MeshOutput mesh;
  /// Each face has its place in PrimitiveOrder. With no faces, each vertex has.
  uint64_t* ranks;
  MeshSize capacity;
  /// Without faces, a brick writes only the vertices that it owns, so that no point is drawn twice.
  bool has_faces;
};

/// The crossed edges that start in one row of a window. Those along y and z have a 33rd bit.
struct WindowEdges {
  uint64_t along_x, along_y, along_z;

  ISOLENS_SHARED int count() const { return count_bits(along_x) + count_bits(along_y) + count_bits(along_z); }
};

/// Finds the edges in row (y, z) of a window that the brick's `cells` use.
ISOLENS_SHARED WindowEdges edges_of_cells(const uint64_t* high, const uint32_t* cells, int y, int z) {
  const auto cells_at = [&](int cell_y, int cell_z) {
    const bool is_in_brick = cell_y >= 0 && cell_y < brick_side && cell_z >= 0 && cell_z < brick_side;
    return is_in_brick ? uint64_t{cells[cell_z * brick_side + cell_y]} : 0;
  };
  const uint64_t around_y = cells_at(y, z) | cells_at(y, z - 1);
  const uint64_t around_z = cells_at(y, z) | cells_at(y - 1, z);
  const uint64_t around_x = around_y | around_z | cells_at(y - 1, z - 1);
  const uint64_t* row = high + z * window_side + y;
  return {(*row ^ *row >> 1) & around_x, (*row ^ row[y < brick_side ? 1 : 0]) & (around_y | around_y << 1),
          (*row ^ row[z < brick_side ? window_side : 0]) & (around_z | around_z << 1)};
}

}  // namespace isolens::kernels
