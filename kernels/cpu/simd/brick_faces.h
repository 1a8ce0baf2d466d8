// Writes a brick's faces.
#if defined(ISOLENS_SIMD_BRICK_FACES) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_BRICK_FACES
#undef ISOLENS_SIMD_BRICK_FACES
#else
#define ISOLENS_SIMD_BRICK_FACES
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>

#include "kernels/cpu/simd/edge_list.h"
#include "kernels/shared/cubes/brick_count.h"
#include "kernels/shared/cubes/vertex_index.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

/// The vertex on each crossed edge of a brick's window. The others are never set, and never read.
class VertexTable {
 public:
  static constexpr int slot_count = window_rows * 3 * (brick_length + 1);

  static constexpr int slot(int window_row, int axis, int x) {
    return (window_row * 3 + axis) * (brick_length + 1) + x;
  }

  HWY_INLINE VertexTable(const EdgeList& list, uint32_t first_vertex) {
    uint16_t slots[slot_count];
    for (int i = 0; i < list.count(); ++i) {
      const EdgeId edge = list[i];
      slots[i] =
          static_cast<uint16_t>(slot(edge.voxel.z * window_side + edge.voxel.y, edge.axis, edge.voxel.x));
    }
    for (int i = 0; i < list.count(); ++i) vertices_[slots[i]] = first_vertex + i;
  }

  HWY_INLINE VertexTable(const NeighbourBrick* neighbours, const EdgeList& own)
      : VertexTable(own, neighbours[0].first_vertex) {
    // These list the window's rows whose edges, or whose last column's edges, belong to the next bricks.
    const uint64_t* high = neighbours[0].surface->high;
    uint8_t far_rows[window_rows];
    uint8_t far_columns[window_rows];
    int row_count = 0;
    int column_count = 0;
    HWY_UNROLL(9)
    for (int z = 0; z < window_side; ++z) {
      HWY_UNROLL(9)
      for (int y = 0; y < window_side; ++y) {
        const int row = z * window_side + y;
        const uint64_t across = (y < brick_side ? high[row] ^ high[row + 1] : 0) |
                                (z < brick_side ? high[row] ^ high[row + window_side] : 0);
        if (y == brick_side || z == brick_side) {
          far_rows[row_count] = static_cast<uint8_t>(row);
          row_count += static_cast<uint32_t>(across | (high[row] ^ high[row] >> 1)) != 0 ? 1 : 0;
        }
        far_columns[column_count] = static_cast<uint8_t>(row);
        column_count += static_cast<int>(across >> brick_length & 1);
      }
    }
    const auto owned = [&](int row, int step_x) {
      const int y = row % window_side;
      const int z = row / window_side;
      return neighbours[step_x + 2 * (y / brick_side + 2 * (z / brick_side))].row(
          y % brick_side + z % brick_side * brick_side);
    };
    for (int i = 0; i < column_count; ++i) add_last_column(far_columns[i], owned(far_columns[i], 1));
    for (int i = 0; i < row_count; ++i) add_row(far_rows[i], owned(far_rows[i], 0));
  }

  HWY_INLINE uint32_t operator[](int place) const { return vertices_[place]; }

 private:
  HWY_INLINE void add_row(int row, const RowEdges& edges) {
    uint16_t slots[3 * brick_length + 8];
    uint16_t* end = append_places(slots, edges.along_x, slot(row, 0, 0));
    end = append_places(end, edges.along_y, slot(row, 1, 0));
    end = append_places(end, edges.along_z, slot(row, 2, 0));
    for (int i = 0; i < end - slots; ++i) vertices_[slots[i]] = edges.first_vertex + i;
  }

  HWY_INLINE void add_last_column(int row, const RowEdges& next) {
    const uint32_t along_y = next.first_vertex + count_bits(next.along_x);
    vertices_[slot(row, 1, brick_length)] = along_y;
    vertices_[slot(row, 2, brick_length)] = along_y + count_bits(next.along_y);
  }

  uint32_t vertices_[slot_count];
};

/// The corners of a cell's triangles, as slots of a VertexTable from the cell's own.
using CornerSlots = std::array<uint16_t, 3 * max_cell_triangles + 1>;

inline const std::array<CornerSlots, 256>& corner_slots(bool reversed) {
  static const auto tables = [] {
    std::array<std::array<CornerSlots, 256>, 2> both{};
    for (int cell_case = 0; cell_case < 256; ++cell_case) {
      for (int corner = 0; corner < 3 * max_cell_triangles; ++corner) {
        const auto place =
            static_cast<int>(edge_of_corner(cell_table().cases[cell_case].triangles[corner / 3], corner % 3));
        both[0][cell_case][corner] = both[1][cell_case][corner + 2 - 2 * (corner % 3)] =
            static_cast<uint16_t>(
                VertexTable::slot(place / 2 / runs_per_row, place / 2 % runs_per_row, place % 2));
      }
    }
    return both;
  }();
  return tables[reversed ? 1 : 0];
}

/// The cells, and then their corners, are listed first, so that no branch depends on the voxels.
HWY_NOINLINE inline void write_faces(const BrickSurface& surface, const VertexTable& vertices, bool reversed,
                                     Face* faces) {
  constexpr size_t corners_per_cell = std::tuple_size_v<CornerSlots>;
  constexpr int cells_per_turn = 256;
  uint16_t cells[brick_rows * brick_length + 8];
  uint16_t* last_cell = cells;
  for (uint64_t rows = rows_with_any(surface.cells); rows != 0; rows &= rows - 1)
    last_cell =
        append_places(last_cell, surface.cells[lowest_bit(rows)], window_row_of(lowest_bit(rows)) << 5);

  const hn::CappedTag<uint16_t, corners_per_cell> tag;
  const auto& corners = corner_slots(reversed);
  const uint8_t* counts = cell_table().counts;
  uint16_t slots[corners_per_cell * cells_per_turn];
  for (const uint16_t* cell = cells; cell != last_cell;) {
    uint16_t* end = slots;
    for (const uint16_t* stop = cell + smaller<ptrdiff_t>(last_cell - cell, cells_per_turn); cell != stop;
         ++cell) {
      const int row = *cell >> 5;
      const int x = *cell & 31;
      const int cell_case = CellRow(surface.high + row, 0).cell_case(x);
      hwy::Prefetch(&faces->x + (end - slots));
      const auto own = hn::Set(tag, static_cast<uint16_t>(VertexTable::slot(row, 0, x)));
      for (size_t lane = 0; lane < corners_per_cell; lane += hn::Lanes(tag))
        hn::StoreU(hn::Add(own, hn::LoadU(tag, corners[cell_case].data() + lane)), tag, end + lane);
      end += 3 * counts[cell_case];
    }
    for (const uint16_t* slot = slots; slot != end; slot += 3)
      *faces++ = {vertices[slot[0]], vertices[slot[1]], vertices[slot[2]]};
  }
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
