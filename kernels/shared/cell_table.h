// The triangles of each of a cell's 256 cases.
#pragma once

#include "kernels/shared/portable.h"

namespace isolens::kernels {

inline constexpr int max_cell_triangles = 5;

// Corner (x, y, z) of a cell is number x + 2y + 4z. An edge's code is its lower corner plus 8 times its axis.
inline constexpr int edge_code_bits = 5;

/// Each triangle is three edge codes, wound so that its normal points to the corners that are below.
struct alignas(16) CellTriangles {
  uint16_t triangles[max_cell_triangles];
  uint16_t count;
};

/// Indexed by case, in which a corner's bit is set unless it is below the level.
struct CellTable {
  CellTriangles cases[256];
  /// Again, densely, for the pass that only counts.
  uint8_t counts[256];
};

/// The code of the edge that holds one corner of a triangle.
ISOLENS_SHARED int edge_of_corner(uint32_t triangle, int corner, bool reversed) {
  return static_cast<int>(triangle >> (edge_code_bits * (reversed ? 2 - corner : corner))) & 31;
}

const CellTable& cell_table();

}  // namespace isolens::kernels
