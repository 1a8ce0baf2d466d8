// Marching cubes works on bricks of 32 x 8 x 8 voxels: a row of a brick is one word of bits.
//
// Bricks start at voxel -1, so that the edges that a cap crosses have an owner too. A brick owns the +x, +y
// and +z edges and the cell of each of its voxels, and so looks at a window one voxel larger on each axis.
// The canonical order of a mesh is by brick, then by row, then (for vertices) by axis, then by x.
#pragma once

#include <cstddef>

#include "kernels/shared/vector.h"

namespace isolens::kernels {

inline constexpr int brick_length = 32;
inline constexpr int brick_side = 8;
inline constexpr int brick_rows = brick_side * brick_side;
inline constexpr int window_side = brick_side + 1;
inline constexpr int window_rows = window_side * window_side;
inline constexpr uint64_t whole_window_row = (uint64_t{2} << brick_length) - 1;

/// Leads from the first corner of a cell to the one that has the number x + 2y + 4z.
ISOLENS_SHARED Int3 corner_step(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// Does the same for the corners of a brick.
ISOLENS_SHARED Int3 brick_corner_step(int corner) {
  const Int3 step = corner_step(corner);
  return {step.x * brick_length, step.y * brick_side, step.z * brick_side};
}

struct BrickGrid {
  /// The volume's size is in voxels.
  Int3 dims{};
  Int3 bricks{};

  static BrickGrid of(Int3 dims) {
    return {dims, {dims.x / brick_length + 1, dims.y / brick_side + 1, dims.z / brick_side + 1}};
  }

  size_t count() const { return static_cast<size_t>(bricks.x) * bricks.y * bricks.z; }

  /// The first voxel of a brick.
  ISOLENS_SHARED Int3 origin(uint32_t brick) const {
    const uint32_t row = brick / bricks.x;
    const uint32_t layer = row / bricks.y;
    return {static_cast<int>(brick - row * bricks.x) * brick_length - 1,
            static_cast<int>(row - layer * bricks.y) * brick_side - 1,
            static_cast<int>(layer) * brick_side - 1};
  }

  /// The brick that owns a voxel, which may lie at -1.
  ISOLENS_SHARED uint32_t brick_of(Int3 voxel) const {
    const Vec3<uint32_t> place = convert<uint32_t>(voxel + Int3{1, 1, 1});
    return (place.z / brick_side * bricks.y + place.y / brick_side) * bricks.x + place.x / brick_length;
  }

  ISOLENS_SHARED int64_t offset(Int3 voxel) const {
    return (static_cast<int64_t>(voxel.z) * dims.y + voxel.y) * dims.x + voxel.x;
  }

  ISOLENS_SHARED Int3 nearest_voxel(Int3 voxel) const {
    return {clamped(voxel.x, 0, dims.x - 1), clamped(voxel.y, 0, dims.y - 1),
            clamped(voxel.z, 0, dims.z - 1)};
  }
};

/// The first voxel of a row of a brick, and of a row of its window.
ISOLENS_SHARED Int3 brick_row_start(Int3 origin, int row) {
  return origin + Int3{0, row % brick_side, row / brick_side};
}
ISOLENS_SHARED Int3 window_row_start(Int3 origin, int row) {
  return origin + Int3{0, row % window_side, row / window_side};
}
ISOLENS_SHARED int window_row_of(int brick_row) { return brick_row + brick_row / brick_side; }

/// Sorts edges as a mesh sorts their vertices. With an axis of 0, it sorts cells as their faces are.
ISOLENS_SHARED uint64_t rank_in_brick(uint32_t brick, int row, int axis, uint32_t x) {
  return uint64_t{brick} << 32 | ((row * 3 + axis) * brick_length + x);
}

// A NaN among the values makes the minimum NaN, and leaves the maximum alone.
template <class T>
ISOLENS_SHARED T range_minimum(T value, T so_far) {
  return (value < so_far) | is_nan(value) ? value : so_far;
}
template <class T>
ISOLENS_SHARED T range_maximum(T value, T so_far) {
  return (value > so_far) | is_nan(so_far) ? value : so_far;
}

/// The least and the greatest stored value in a brick's window.
struct alignas(16) BrickRange {
  double min, max;
};

/// The crossed edges that one row owns.
struct alignas(16) RowEdges {
  uint32_t along_x, along_y, along_z;
  /// It is counted from the brick's first vertex.
  uint32_t first_vertex;

  ISOLENS_SHARED int count() const { return count_bits(along_x) + count_bits(along_y) + count_bits(along_z); }
};

/// What the counting pass leaves for the writing pass, for each brick that the surface may cross.
struct BrickSurface {
  RowEdges edges[brick_rows];
  /// The cells that hold triangles.
  uint32_t cells[brick_rows];
  /// Each is counted from the brick's first face.
  uint16_t first_face[brick_rows];
  /// Each row has 33 bits, which are set for voxels that are not below the level.
  uint64_t high[window_rows];
};

/// The slot of a brick that has no BrickSurface.
inline constexpr uint32_t no_slot = 0xffffffffU;

}  // namespace isolens::kernels
