// Cubes of voxels that a ray may pass without a sample. Their ranges of values are found once, and a new
// transfer function only has to look at those.
#pragma once

#include "kernels/shared/march/transfer_table.h"

namespace isolens::kernels {

/// These are a ScalarField's finite values. With none, `low` is above `high`.
struct alignas(8) ValueRange {
  float low = INFINITY, high = -INFINITY;

  ISOLENS_SHARED void add(const ValueRange& other) {
    *this = {smaller(other.low, low), larger(other.high, high)};
  }
};

/// A macro cell is 2^shift cells on a side, and so shares its outer voxels with its neighbours.
struct MacroGrid {
  Int3 dims{};
  int shift = 0;
  const ValueRange* ranges = nullptr;

  static MacroGrid over(const Int3& voxels, int shift) {
    const auto cells = [&](int count) { return ((count - 2) >> shift) + 1; };
    return {{cells(voxels.x), cells(voxels.y), cells(voxels.z)}, shift};
  }
  size_t count() const { return static_cast<size_t>(dims.x) * dims.y * dims.z; }
  ISOLENS_SHARED Int3 cell_at(const Float3& place) const {
    const auto cell = [&](float coordinate, int count) {
      return clamped(static_cast<int>(coordinate) >> shift, 0, count - 1);
    };
    return {cell(place.x, dims.x), cell(place.y, dims.y), cell(place.z, dims.z)};
  }
};

/// Visits the box of `side` places along each axis from `first`, as far as it lies within `dims`.
template <class Visit>
ISOLENS_SHARED void for_each_in_cube(const Int3& first, int side, const Int3& dims, Visit visit) {
  for (int z = first.z; z < smaller(first.z + side, dims.z); ++z) {
    for (int y = first.y; y < smaller(first.y + side, dims.y); ++y) {
      for (int x = first.x; x < smaller(first.x + side, dims.x); ++x) visit(Int3{x, y, z});
    }
  }
}

/// An element is a macro cell, here and in the jobs below.
struct MeasureMacroCells {
  ScalarField field;
  MacroGrid grid;
  ValueRange* ranges;

  ISOLENS_SHARED void operator()(size_t cell) const {
    const int side = 1 << grid.shift;
    ValueRange range;
    for_each_in_cube(voxel_of(grid.dims, cell) * side, side + 1, field.voxels.dims, [&](const Int3& voxel) {
      if (const float value = field.at_voxel(voxel); is_finite(value)) range.add({value, value});
    });
    ranges[cell] = range;
  }
};

struct MergeMacroCells {
  MacroGrid fine, coarse;
  ValueRange* ranges;

  ISOLENS_SHARED void operator()(size_t cell) const {
    const int side = 1 << (coarse.shift - fine.shift);
    ValueRange range;
    for_each_in_cube(voxel_of(coarse.dims, cell) * side, side, fine.dims,
                     [&](const Int3& part) { range.add(fine.ranges[voxel_offset(fine.dims, part)]); });
    ranges[cell] = range;
  }
};

/// A macro cell's clearance is how many cells away the nearest one that shows lies, along the axis on which
/// it is farthest. It is 0 for a cell that shows, and at most this.
inline constexpr int most_clearance = 12;

struct FindClearCells {
  MacroGrid grid;
  TransferTable table;
  uint8_t* clearances;

  ISOLENS_SHARED void operator()(size_t cell) const {
    const ValueRange range = grid.ranges[cell];
    clearances[cell] =
        range.low > range.high || table.is_clear_between(range.low, range.high) ? most_clearance : 0;
  }
};

/// One pass along each axis turns the result of FindClearCells into clearances.
struct SpreadClearance {
  Int3 dims;
  int axis;
  const uint8_t* from;
  uint8_t* to;

  ISOLENS_SHARED void operator()(size_t cell) const {
    const size_t stride = voxel_offset(dims, along(axis, 1));
    const int count = component(dims, axis);
    const auto index = static_cast<int>(cell / stride % count);
    int clearance = from[cell];
    for (int away = 1; away < clearance; ++away) {
      if (index >= away) clearance = smaller(larger<int>(from[cell - away * stride], away), clearance);
      if (index + away < count) clearance = smaller(larger<int>(from[cell + away * stride], away), clearance);
    }
    to[cell] = static_cast<uint8_t>(clearance);
  }
};

}  // namespace isolens::kernels
