// The triangles of each of a cell's 256 cases.
#pragma once

#include "kernels/shared/cubes/bricks.h"

namespace isolens::kernels {

inline constexpr int max_cell_triangles = 5;

/// VertexIndex keeps this many runs of vertices for each row of a brick's window.
inline constexpr int runs_per_row = 5;
inline constexpr int edge_place_bits = 7;

/// Names the edge of a cell that leaves `corner` along `axis` by where VertexIndex finds its vertex: twice
/// the number of runs from the cell's first, plus the step along x.
ISOLENS_SHARED constexpr uint32_t edge_place(Int3 corner, int axis) {
  return 2 * ((corner.z * window_side + corner.y) * runs_per_row + axis) + corner.x;
}

ISOLENS_SHARED Int3 corner_of_place(uint32_t place) {
  const auto row = static_cast<int>(place / 2 / runs_per_row);
  return {static_cast<int>(place % 2), row % window_side, row / window_side};
}
ISOLENS_SHARED int axis_of_place(uint32_t place) { return static_cast<int>(place / 2 % runs_per_row); }

/// Each triangle is three edge places, wound so that its normal points to the corners that are below.
struct alignas(8) CellTriangles {
  uint32_t triangles[max_cell_triangles];
  uint32_t count;
};

/// The table is indexed by case, in which bit x + 2y + 4z is set unless corner (x, y, z) is below the level.
struct CellTable {
  CellTriangles cases[256];
  /// The counts are repeated here, densely, for the pass that only counts.
  uint8_t counts[256];
};

/// The place of the edge that holds one corner of a triangle.
ISOLENS_SHARED uint32_t edge_of_corner(uint32_t triangle, int corner) {
  return triangle >> (edge_place_bits * corner) & ((1U << edge_place_bits) - 1);
}

const CellTable& cell_table();

}  // namespace isolens::kernels
