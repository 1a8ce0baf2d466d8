#include "kernels/cpu/brick_kernels.h"

#include <bit>
#include <vector>

#include "kernels/cpu/prefetch.h"
#include "kernels/shared/cubes/brick_count.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/brick_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Stored>
void measure_line(const BrickGrid& grid, const Stored* voxels, uint32_t first_brick, BrickRange* ranges) {
  using Comparable = ComparableFor<Stored>;
  const Int3 origin = grid.origin(first_brick);
  const int length = grid.dims.x;
  const auto row_at = [&](int row) {
    return voxels + grid.offset(grid.nearest_voxel(window_row_start(origin, row)));
  };

  // It reduces across whole rows first, which streams through memory and vectorises, and then along x.
  std::vector<Comparable> extremes(2 * static_cast<size_t>(length));
  Comparable* HWY_RESTRICT minima = extremes.data();
  Comparable* HWY_RESTRICT maxima = minima + length;
  for (int x = 0; x < length; ++x) minima[x] = maxima[x] = to_comparable(row_at(0)[x]);
  for (int row = 1; row < window_rows; ++row) {
    const Stored* HWY_RESTRICT values = row_at(row);
    for (int x = 0; x < length; ++x) {
      minima[x] = range_minimum(to_comparable(values[x]), minima[x]);
      maxima[x] = range_maximum(to_comparable(values[x]), maxima[x]);
    }
  }
  for (int brick = 0; brick < grid.bricks.x; ++brick) {
    const int first = larger(brick * brick_length - 1, 0);
    Comparable min = minima[first];
    Comparable max = maxima[first];
    for (int x = first + 1; x < smaller((brick + 1) * brick_length, length); ++x) {
      min = range_minimum(minima[x], min);
      max = range_maximum(maxima[x], max);
    }
    ranges[first_brick + brick] = {static_cast<double>(min), static_cast<double>(max)};
  }
}

/// Returns a bit for each of 32 values, which is set if the value lies in [first, last].
template <class T>
HWY_INLINE uint64_t bits_within(const T* values, T first, T last) {
  const hn::CappedTag<T, brick_length> tag;
  uint64_t bits = 0;
  for (size_t x = 0; x < brick_length; x += hn::Lanes(tag)) {
    const auto vector = hn::LoadU(tag, values + x);
    bits |= hn::BitsFromMask(tag,
                             hn::And(hn::Ge(vector, hn::Set(tag, first)), hn::Le(vector, hn::Set(tag, last))))
            << x;
  }
  return bits;
}

template <class Stored>
HWY_INLINE uint64_t high_bits(const Field<Stored>& field, const Stored* values) {
  if constexpr (std::is_same_v<Stored, Half>) {
    float widened[brick_length];
    for (int x = 0; x < brick_length; ++x) widened[x] = to_real(values[x]);
    return bits_within(widened, field.first_high, field.last_high);
  } else {
    return bits_within(values, field.first_high, field.last_high);
  }
}

/// Reads the window row that starts at `start`. Bits outside the volume are arbitrary.
template <class Stored>
HWY_NOINLINE uint64_t high_bits_at_border(const BrickGrid& grid, const Field<Stored>& field, Int3 start) {
  const Int3 first = grid.nearest_voxel(start);
  const Stored* rest = field.data + grid.offset({start.x + 1, first.y, first.z});
  const Stored* volume_end = field.data + grid.offset({0, 0, grid.dims.z});
  uint64_t bits = 0;
  if (volume_end - rest < brick_length) {
    for (int x = 0; x < volume_end - rest; ++x) bits |= uint64_t{field.is_high(rest[x])} << x;
  } else {
    bits = high_bits(field, rest);
  }
  return bits << 1 | uint64_t{field.is_high(field.data[grid.offset(first)])};
}

/// Does `count_row` for all rows of a brick that nothing cuts, with almost no branch that depends on its
/// voxels.
HWY_NOINLINE MeshSize count_whole(BrickSurface& surface) {
  // A cell with three to five crossed edges holds one polygon, so two triangles fewer than that.
  constexpr int most_plain_edges = 5;
  // For each row, these mark the plain cells that have a first, a second and a third triangle. A cell with
  // more crossed edges is intricate, and is looked up in the table.
  uint64_t first_and_second[brick_rows];
  uint32_t third[brick_rows];
  uint32_t intricate[brick_rows];
  for (int z = 0; z < brick_side; ++z) {
    for (int y = 0; y < brick_side; ++y) {
      const uint64_t* high = surface.high + z * window_side + y;
      // Entry n has a bit for each cell that has more than n crossed edges.
      uint32_t with_more_than[most_plain_edges + 1]{};
      const auto add = [&](uint64_t edges) {
        const auto crossed = static_cast<uint32_t>(edges);
        for (int count = most_plain_edges; count > 0; --count)
          with_more_than[count] |= with_more_than[count - 1] & crossed;
        with_more_than[0] |= crossed;
      };
      const auto add_side = [&](uint64_t from, uint64_t to) {
        add(from ^ from >> 1);
        add(from ^ to);
        add((from ^ to) >> 1);
      };
      add_side(high[0], high[1]);
      add_side(high[1], high[window_side + 1]);
      add_side(high[window_side + 1], high[window_side]);
      add_side(high[window_side], high[0]);
      const int row = z * brick_side + y;
      surface.cells[row] = with_more_than[0];
      intricate[row] = with_more_than[most_plain_edges];
      first_and_second[row] =
          (with_more_than[0] & ~intricate[row]) | uint64_t{with_more_than[3] & ~intricate[row]} << 32;
      third[row] = with_more_than[4] & ~intricate[row];
    }
  }

  MeshSize size;
  uint64_t intricate_rows = 0;
  for (int row = 0; row < brick_rows; ++row) {
    const CellRow high(surface.high, row);
    const auto crossed = [&](uint64_t other) { return static_cast<uint32_t>(high.near_low ^ other); };
    const RowEdges edges{crossed(high.near_low >> 1), crossed(high.far_low), crossed(high.near_up),
                         size.vertices};
    surface.edges[row] = edges;
    size.vertices += edges.count();
    size.faces += std::popcount(first_and_second[row]) + std::popcount(third[row]);
    intricate_rows |= uint64_t{intricate[row] != 0} << row;
  }
  const uint8_t* counts = cell_table().counts;
  while (intricate_rows != 0) {
    const int row = lowest_bit(intricate_rows);
    size.faces += counts[CellRow(surface.high, row).cell_case(lowest_bit(intricate[row]))];
    intricate[row] &= intricate[row] - 1;
    intricate_rows ^= uint64_t{intricate[row] == 0} << row;
  }
  return size;
}

template <class Stored>
MeshSize count(const Extraction& extraction, const BrickContext& brick, BrickSurface& surface) {
  const Field<Stored> field(extraction);
  const BrickGrid& grid = extraction.grid;
  prefetch(&surface, 1);
  if (brick.is_whole) {
    for (int z = 0; z < window_side; ++z) {
      const Stored* row = field.data + grid.offset(brick.origin + Int3{0, 0, z});
      for (int y = 0; y < window_side; ++y, row += grid.dims.x) {
        const bool starts_high =
            brick.first_column == Highs::some ? field.is_high(*row) : brick.first_column == Highs::all;
        surface.high[z * window_side + y] = high_bits(field, row + 1) << 1 | uint64_t{starts_high};
      }
    }
    return count_whole(surface);
  }
  uint64_t usable[window_rows];
  for (int row = 0; row < window_rows; ++row) {
    const WindowRow cut = cut_row<Stored>(
        extraction, brick, row, high_bits_at_border(grid, field, window_row_start(brick.origin, row)));
    surface.high[row] = cut.high;
    usable[row] = cut.usable;
  }
  const CellTable& table = cell_table();
  MeshSize size;
  for (int row = 0; row < brick_rows; ++row) {
    const RowSurface counted = count_row<Stored>(extraction, table, brick.origin, row, surface.high, usable);
    surface.edges[row] = counted.edges;
    surface.edges[row].first_vertex = size.vertices;
    surface.cells[row] = counted.cells;
    size.vertices += counted.edges.count();
    size.faces += counted.face_count;
  }
  return size;
}

}  // namespace

void measure_brick_line(const Voxels& voxels, uint32_t line, BrickRange* ranges) {
  const BrickGrid grid = BrickGrid::of(voxels.dims);
  with_stored_type(voxels.type, [&]<class Stored>(Stored) {
    measure_line(grid, static_cast<const Stored*>(voxels.data), line * grid.bricks.x, ranges);
  });
}

MeshSize count_brick(const Extraction& extraction, const BrickRange* ranges, uint32_t brick,
                     BrickSurface& surface) {
  const BrickContext context(extraction, brick, ranges);
  return with_stored_type(extraction.type,
                          [&]<class Stored>(Stored) { return count<Stored>(extraction, context, surface); });
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(measure_brick_line);
HWY_EXPORT(count_brick);

void measure_brick_line(const Voxels& voxels, uint32_t line, BrickRange* ranges) {
  HWY_DYNAMIC_DISPATCH(measure_brick_line)(voxels, line, ranges);
}

MeshSize count_brick(const Extraction& extraction, const BrickRange* ranges, uint32_t brick,
                     BrickSurface& surface) {
  return HWY_DYNAMIC_DISPATCH(count_brick)(extraction, ranges, brick, surface);
}

}  // namespace isolens::kernels::cpu
#endif
