// The counting pass of marching cubes: from a brick's bits to its crossed edges and cells.
#pragma once

#include "kernels/shared/cubes/cell_table.h"
#include "kernels/shared/cubes/extraction.h"

namespace isolens::kernels {

/// How many corners of a brick's window the clip plane removes. Rounding is monotonic, so they bound the
/// rest.
ISOLENS_SHARED int clipped_corners(const Extraction& extraction, Int3 origin) {
  if (!extraction.has_clip) return 0;
  int count = 0;
  for (int corner = 0; corner < 8; ++corner)
    count += extraction.is_clipped(origin + brick_corner_step(corner)) ? 1 : 0;
  return count;
}

/// Which voxels of a window are high.
enum class Highs : uint8_t { none, all, some };

ISOLENS_SHARED Highs highs_within(const Extraction& extraction, const BrickRange& range) {
  if (extraction.nan_is_high && is_nan(range.min)) return is_nan(range.max) ? Highs::all : Highs::some;
  if (is_nan(range.max) || range.max < extraction.first_high || range.min > extraction.last_high)
    return Highs::none;
  return range.min >= extraction.first_high && range.max <= extraction.last_high ? Highs::all : Highs::some;
}

ISOLENS_SHARED bool may_hold_surface(const Extraction& extraction, uint32_t brick, const BrickRange& range) {
  const Highs highs = highs_within(extraction, range);
  const bool all_enclosed = highs == (extraction.encloses_high ? Highs::all : Highs::none);
  if (highs != Highs::some && !(extraction.cap && all_enclosed)) return false;

  const Int3 origin = extraction.grid.origin(brick);
  const Int3 end = origin + Int3{brick_length, brick_side, brick_side};
  if (smallest(end - extraction.box.first) < 0 || smallest(extraction.box.last - origin) < 0) return false;
  const int clipped = clipped_corners(extraction, origin);
  if (clipped == 8) return false;
  return !all_enclosed || clipped > 0 || !extraction.in_box(origin) || !extraction.in_box(end);
}

/// What is the same for every row of a brick.
struct BrickContext {
  Int3 origin;
  bool is_clipped;
  /// It holds NaN that a comparison with the level does not settle.
  bool seeks_nan;
  /// A window is whole when every voxel is present and usable.
  bool is_whole;
  /// Its window's first column lies in other cache lines than the rest, but the previous brick's range often
  /// tells enough.
  Highs first_column;

  ISOLENS_SHARED BrickContext(const Extraction& extraction, uint32_t brick, const BrickRange* ranges)
      : origin(extraction.grid.origin(brick)),
        is_clipped(clipped_corners(extraction, origin) > 0),
        seeks_nan((extraction.drop_nan || extraction.nan_is_high) && is_nan(ranges[brick].min)),
        is_whole(!is_clipped && !seeks_nan && extraction.in_box(origin) &&
                 extraction.in_box(origin + Int3{brick_length, brick_side, brick_side})),
        first_column(origin.x < 0 ? Highs::none : highs_within(extraction, ranges[brick - 1])) {}
};

/// One row of a brick's window, a bit for each voxel.
struct WindowRow {
  uint64_t high;
  /// Cells are made only where all eight corners are usable.
  uint64_t usable;
};

/// Has a bit for each voxel of a window's row that lies in the box.
ISOLENS_SHARED uint64_t voxels_in_box(const CropBox& box, Int3 start) {
  const int first = clamped(box.first.x - start.x, 0, brick_length + 1);
  const int end = clamped(box.last.x - start.x + 1, 0, brick_length + 1);
  const bool is_in_box =
      start.y >= box.first.y && start.y <= box.last.y && start.z >= box.first.z && start.z <= box.last.z;
  return is_in_box ? ((uint64_t{1} << end) - 1) >> first << first : 0;
}

/// Applies the borders and cuts to a row. Bits of `high` for voxels outside the volume may be anything.
template <class Stored>
ISOLENS_SHARED WindowRow cut_row(const Extraction& extraction, const BrickContext& brick, int row,
                                 uint64_t high) {
  if (brick.is_whole) return {high, whole_window_row};
  const Int3 start = window_row_start(brick.origin, row);
  uint64_t present = voxels_in_box(extraction.box, start);
  uint64_t nans = 0;
  if (brick.is_clipped || brick.seeks_nan) {
    const Stored* voxels = Field<Stored>(extraction).data;
    for (uint64_t rest = present; rest != 0; rest &= rest - 1) {
      const int x = lowest_bit(rest);
      const Int3 voxel = start + Int3{x, 0, 0};
      if (extraction.is_clipped(voxel)) {
        present ^= uint64_t{1} << x;
      } else if (brick.seeks_nan && is_nan(to_comparable(voxels[extraction.grid.offset(voxel)]))) {
        nans |= uint64_t{1} << x;
      }
    }
  }
  const uint64_t dropped = extraction.nan_is_high ? 0 : nans;
  high |= nans ^ dropped;
  // Under a cap, what is absent lies outside the surface.
  return {extraction.encloses_high ? high & present : high | ~present,
          (extraction.cap ? whole_window_row : present) & ~dropped};
}

template <class Stored>
ISOLENS_SHARED bool is_cell_usable(const Extraction& extraction, Int3 cell) {
  const Stored* voxels = Field<Stored>(extraction).data;
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 voxel = cell + corner_step(corner);
    if (!extraction.is_present(voxel)) {
      if (!extraction.cap) return false;
    } else if (extraction.drop_nan && is_nan(to_comparable(voxels[extraction.grid.offset(voxel)]))) {
      return false;
    }
  }
  return true;
}

/// Returns those of `edges` that none of the three cells behind them uses.
template <class Stored>
ISOLENS_RARE uint32_t stray_edges(const Extraction& extraction, Int3 row_start, int axis, uint32_t edges) {
  const Int3 back = along((axis + 1) % 3, 1);
  const Int3 down = along((axis + 2) % 3, 1);
  uint32_t stray = 0;
  for (; edges != 0; edges &= edges - 1) {
    const int x = lowest_bit(edges);
    const Int3 voxel = row_start + Int3{x, 0, 0};
    bool is_used = false;
    for (int cell = 1; cell < 4 && !is_used; ++cell) {
      is_used = is_cell_usable<Stored>(extraction, voxel - back * (cell & 1) - down * (cell >> 1));
    }
    if (!is_used) stray |= 1U << x;
  }
  return stray;
}

/// The four window rows that hold the corners of a row of cells.
struct CellRow {
  uint64_t near_low, far_low, near_up, far_up;

  ISOLENS_SHARED CellRow(const uint64_t* window, int brick_row)
      : near_low(window[window_row_of(brick_row)]),
        far_low(window[window_row_of(brick_row) + 1]),
        near_up(window[window_row_of(brick_row) + window_side]),
        far_up(window[window_row_of(brick_row) + window_side + 1]) {}

  ISOLENS_SHARED int cell_case(int x) const {
    return static_cast<int>((near_low >> x & 3) | (far_low >> x & 3) << 2 | (near_up >> x & 3) << 4 |
                            (far_up >> x & 3) << 6);
  }
  ISOLENS_SHARED uint32_t cells_with_all() const {
    const uint64_t all = near_low & far_low & near_up & far_up;
    return static_cast<uint32_t>(all & all >> 1);
  }
  ISOLENS_SHARED uint32_t cells_with_any() const {
    const uint64_t any = near_low | far_low | near_up | far_up;
    return static_cast<uint32_t>(any | any >> 1);
  }
};

struct RowSurface {
  /// `first_vertex` is not yet known.
  RowEdges edges;
  uint32_t cells;
  int face_count;
};

/// `wanted` has a bit for each column whose cell and edges count.
template <class Stored>
ISOLENS_SHARED RowSurface count_row(const Extraction& extraction, const CellTable& table, Int3 origin,
                                    int row, const uint64_t* high_window, const uint64_t* usable_window,
                                    uint32_t wanted = ~0U) {
  const CellRow high(high_window, row);
  const uint32_t mixed_cells = high.cells_with_any() & ~high.cells_with_all() & wanted;
  if (mixed_cells == 0) return {};

  const CellRow usable(usable_window, row);
  const auto crossed = [&](uint64_t other_high, uint64_t other_usable) {
    return static_cast<uint32_t>((high.near_low ^ other_high) & usable.near_low & other_usable) & wanted;
  };
  RowEdges edges{crossed(high.near_low >> 1, usable.near_low >> 1), crossed(high.far_low, usable.far_low),
                 crossed(high.near_up, usable.near_up), 0};
  const uint32_t cells = mixed_cells & usable.cells_with_all();
  if (extraction.has_stray_edges && cells != mixed_cells) {
    const Int3 start = brick_row_start(origin, row);
    edges.along_x ^= stray_edges<Stored>(extraction, start, 0, edges.along_x & ~cells);
    edges.along_y ^= stray_edges<Stored>(extraction, start, 1, edges.along_y & ~cells);
    edges.along_z ^= stray_edges<Stored>(extraction, start, 2, edges.along_z & ~cells);
  }
  int face_count = 0;
  for (uint32_t rest = cells; rest != 0; rest &= rest - 1)
    face_count += table.counts[high.cell_case(lowest_bit(rest))];
  return {edges, cells, face_count};
}

}  // namespace isolens::kernels
