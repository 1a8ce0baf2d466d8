// Marching cubes for all labels at once. Taken by itself, each label gets the very vertices and faces, in the
// same order, that it gets as a surface of its own.
#pragma once

#include "kernels/shared/cubes/edge_vertex.h"
#include "kernels/shared/labels/label_rows.h"
#include "kernels/shared/labels/prefix_sums.h"

namespace isolens::kernels {

/// An edge between unlike voxels holds a vertex for each of the two that is shown, the lower voxel's first.
struct alignas(16) LabelRow {
  /// For each axis, the low half has a bit for each lower voxel that has a vertex, and the high half for each
  /// upper one.
  uint64_t vertices[3];
  /// These are the cells that may hold faces.
  uint32_t cells;
  /// This many of the row's vertices lie along earlier axes.
  uint8_t before[4];

  /// The cells that hold faces or own vertices.
  ISOLENS_SHARED uint32_t busy_cells() const {
    const uint64_t all = vertices[0] | vertices[1] | vertices[2];
    return cells | static_cast<uint32_t>(all | all >> 32);
  }

  /// Returns the bits of `vertices` that come before one end of a lane's edge: both ends of each earlier
  /// lane, and before an upper end its own lower one.
  ISOLENS_SHARED static uint64_t earlier_than(int lane, uint32_t is_upper) {
    return ((uint64_t{0x100000001} + is_upper) << lane) - 0x100000001;
  }

  /// Returns a vertex's index, counted from the row's first.
  ISOLENS_SHARED uint32_t rank(int axis, int lane, uint32_t is_upper) const {
    return before[axis] + count_bits(vertices[axis] & earlier_than(lane, is_upper));
  }
};

/// The cell table, with a byte for each corner of a triangle. Its bits 0 to 2 are the cell's corner from
/// which the edge leaves, bits 3 and 4 its axis, and bit 5 is set if the label lies at the upper end.
struct LabelCellTable {
  uint32_t triangles[256][max_cell_triangles];
  uint8_t counts[256];

  static LabelCellTable derive() {
    LabelCellTable table{};
    for (uint32_t corners = 0; corners < 256; ++corners) {
      const CellTriangles& cell = cell_table().cases[corners];
      table.counts[corners] = static_cast<uint8_t>(cell.count);
      for (uint32_t vertex = 0; vertex < 3 * cell.count; ++vertex) {
        const uint32_t place = edge_of_corner(cell.triangles[vertex / 3], static_cast<int>(vertex % 3));
        const int corner = dot(corner_of_place(place), {1, 2, 4});
        const uint32_t edge = corner | axis_of_place(place) << 3 | (~corners >> corner & 1) << 5;
        table.triangles[corners][vertex / 3] |= edge << 8 * (vertex % 3);
      }
    }
    return table;
  }
};

struct LabelCubes {
  Extraction labels;
  ShownCodes shown;
  const LabelCellTable* table;
  LabelRow* rows;
  PrefixSums vertices, faces;

  template <class Corners>
  ISOLENS_SHARED uint32_t count_faces(const Corners& corners, int lane) const {
    uint32_t count = 0;
    corners.for_each_label(lane, shown, [&](uint32_t, uint32_t mask) { count += table->counts[mask]; });
    return count;
  }
};

/// An element is a row.
struct CountLabelCubes {
  static constexpr bool uses_lanes = true;

  LabelCubes work;
  /// If this is given, it takes the number of busy cells, and faces are not counted.
  uint32_t* cell_counts = nullptr;

  ISOLENS_SHARED uint32_t shown_among(const CellCorners& corners, uint32_t lanes, int corner) const {
    if (work.shown.flags == nullptr)
      return lanes & lanes_where([&](int lane) { return corners.code(lane, corner) != 0; });
    return lanes_where(lanes, [&](int lane) { return work.shown.has(corners.code(lane, corner)); });
  }

  template <int Axis>
  ISOLENS_SHARED uint64_t vertices_along(const CellCorners& corners, Int3 start, uint32_t usable) const {
    constexpr int upper = 1 << Axis;
    uint32_t edges =
        lanes_where([&](int lane) { return corners.code(lane, 0) != corners.code(lane, upper); });
    if (!work.labels.cap) edges &= corners.present(0) & corners.present(upper);
    if (work.labels.has_stray_edges && (edges & ~usable) != 0)
      edges ^= stray_edges<uint8_t>(work.labels, start, Axis, edges & ~usable);
    const uint64_t at_upper = shown_among(corners, edges, upper);
    return at_upper << 32 | shown_among(corners, edges, 0);
  }

  ISOLENS_SHARED void operator()(size_t index) const {
    const Int3 start = start_of_row(work.labels.grid, static_cast<uint32_t>(index));
    CellCorners corners(work.labels, start);
    LabelRow row{.cells = corners.mixed()};
    uint32_t faces = 0;
    if (row.cells != 0) {
      uint32_t usable = ~0U;
      for (int corner = 0; corner < 8; ++corner) usable &= work.labels.cap ? ~0U : corners.present(corner);
      row.cells &= usable;
      row.vertices[0] = vertices_along<0>(corners, start, usable);
      row.vertices[1] = vertices_along<1>(corners, start, usable);
      row.vertices[2] = vertices_along<2>(corners, start, usable);
      for (int axis = 0; axis < 3; ++axis)
        row.before[axis + 1] = static_cast<uint8_t>(row.before[axis] + count_bits(row.vertices[axis]));
    }
    if (row.cells != 0 && cell_counts == nullptr) {
      corners.find_labels();
      faces = sum_over_lanes(row.cells, [&](int lane) { return work.count_faces(corners, lane); });
    }
    if (!is_first_lane()) return;
    work.rows[index] = row;
    work.vertices.counts[index] = row.before[3];
    work.faces.counts[index] = faces;
    if (cell_counts != nullptr) cell_counts[index] = count_bits(row.busy_cells());
  }
};

/// Finds the vertices on the edges of one row of cells, which LabelCellTable names.
class EdgeVertices {
 public:
  ISOLENS_SHARED EdgeVertices(const LabelCubes& work, Int3 start, uint32_t row)
      : work_(work),
        row_(row),
        to_next_y_(place_of_cell(work.labels.grid, start + Int3{0, 1, 0}).row - row),
        to_next_z_(place_of_cell(work.labels.grid, start + Int3{0, 0, 1}).row - row) {
#ifndef __CUDA_ARCH__
    for (uint32_t side = 0; side < 4; ++side) {
      // The last rows of the grid have no neighbour there, and no face that needs one.
      const uint32_t owner =
          smaller(owner_of(2 * side), static_cast<uint32_t>(work.labels.grid.count() * brick_rows - 1));
      const uint32_t first = work.vertices.before(owner);
      for (int axis = 0; axis < 3; ++axis) {
        vertices_[4 * axis + side] = work.rows[owner].vertices[axis];
        firsts_[4 * axis + side] = first + work.rows[owner].before[axis];
      }
    }
#endif
  }

  ISOLENS_SHARED uint32_t operator()(int lane, uint32_t edge) const {
    const uint32_t x = lane + (edge & 1);
#ifndef __CUDA_ARCH__
    // One thread does the whole row, so it pays to have gathered what its edges share.
    if (x < lane_count)
      return firsts_[edge >> 1 & 15] + count_bits(vertices_[edge >> 1 & 15] &
                                                  LabelRow::earlier_than(static_cast<int>(x), edge >> 5 & 1));
#endif
    const uint32_t owner = owner_of(edge) + x / lane_count * brick_rows;
    return work_.vertices.before(owner) + work_.rows[owner].rank(static_cast<int>(edge >> 3 & 3),
                                                                 static_cast<int>(x % lane_count),
                                                                 edge >> 5 & 1);
  }

 private:
  ISOLENS_SHARED uint32_t owner_of(uint32_t edge) const {
    return row_ + (edge >> 1 & 1) * to_next_y_ + (edge >> 2 & 1) * to_next_z_;
  }

  const LabelCubes& work_;
  uint32_t row_, to_next_y_, to_next_z_;
#ifndef __CUDA_ARCH__
  uint64_t vertices_[12];
  uint32_t firsts_[12];
#endif
};

/// At a border or a cut, the label is treated as the one surface of an extraction.
ISOLENS_RARE Vertex outer_label_vertex(const Extraction& labels, const EdgeId edge, uint32_t code) {
  Extraction alone = labels;
  alone.first_high = alone.last_high = code;
  return with_code_type(labels.type, [&](auto type) { return edge_vertex<decltype(type)>(alone, edge); });
}

/// An element is a row.
struct WriteLabelCubes {
  static constexpr bool uses_lanes = true;

  LabelCubes work;
  MeshOutput mesh;

  ISOLENS_SHARED Vertex vertex_on(const EdgeId& edge, uint32_t code, bool is_outer) const {
    const Extraction& labels = work.labels;
    if (is_outer) return outer_label_vertex(labels, edge, code);
    const EdgeValues<float> membership = with_code_type(labels.type, [&](auto type) {
      return read_edge<true>(
          labels.grid, static_cast<const decltype(type)*>(labels.voxels) + labels.grid.offset(edge.voxel),
          edge, [&](uint32_t other) { return static_cast<float>(other == code); });
    });
    const Int3 step = along(edge.axis, 1);
    return vertex_at(labels, edge.voxel, step, {0.5F, membership.gradient(step, 0.5F)});
  }

  /// These lanes' edges are far enough from the borders for whole differences.
  ISOLENS_SHARED uint32_t inner_lanes(Int3 start) const {
    return static_cast<uint32_t>(voxels_in_box({{1, 1, 1}, work.labels.grid.dims - Int3{3, 3, 3}}, start));
  }

  template <int Axis, class Corners>
  ISOLENS_SHARED void write_vertices(const Corners& corners, Int3 start, int lane, const LabelRow& row,
                                     uint32_t first, uint32_t inner) const {
    const uint32_t within = corners.present(0) & corners.present(1 << Axis) & inner;
    const EdgeId edge{start + Int3{lane, 0, 0}, Axis};
    uint32_t index = first + row.rank(Axis, lane, 0);
    for (uint64_t ends = row.vertices[Axis] >> lane & 0x100000001U; ends != 0; ends &= ends - 1, ++index) {
      const uint32_t code = (ends & 1) != 0 ? corners.code(lane, 0) : corners.code(lane, 1 << Axis);
      const Vertex vertex = vertex_on(edge, code, (within >> lane & 1) == 0);
      mesh.positions[index] = vertex.position;
      mesh.normals[index] = vertex.normal;
      mesh.codes[index] = code;
      if (mesh.edge_ids != nullptr) mesh.edge_ids[index] = edge;
    }
  }

  /// Returns how many faces the cell has.
  template <class Corners>
  ISOLENS_SHARED uint32_t write_faces(const Corners& corners, int lane, const EdgeVertices& vertex_of,
                                      uint32_t first) const {
    uint32_t index = first;
    corners.for_each_label(lane, work.shown, [&](uint32_t, uint32_t mask) {
      for (int face = 0, count = work.table->counts[mask]; face < count; ++face) {
        const uint32_t edges = work.table->triangles[mask][face];
        const Face forward{vertex_of(lane, edges), vertex_of(lane, edges >> 8), vertex_of(lane, edges >> 16)};
        mesh.faces[index++] = work.labels.reverse_winding ? Face{forward.z, forward.y, forward.x} : forward;
      }
    });
    return index - first;
  }

  template <int Axis>
  ISOLENS_SHARED void write_row_of_vertices(const CellCorners& corners, Int3 start, const LabelRow& row,
                                            uint32_t first, uint32_t inner) const {
    for_each_lane(static_cast<uint32_t>(row.vertices[Axis] | row.vertices[Axis] >> 32),
                  [&](int lane) { write_vertices<Axis>(corners, start, lane, row, first, inner); });
  }

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto index = static_cast<uint32_t>(element);
    const LabelRow row = work.rows[index];
    if (row.cells == 0 && row.before[3] == 0) return;
    const Int3 start = start_of_row(work.labels.grid, index);
    CellCorners corners(work.labels, start);
    const uint32_t first = work.vertices.before(index);
    const uint32_t inner = inner_lanes(start);
    write_row_of_vertices<0>(corners, start, row, first, inner);
    write_row_of_vertices<1>(corners, start, row, first, inner);
    write_row_of_vertices<2>(corners, start, row, first, inner);
    corners.find_labels();
    const EdgeVertices vertex_of(work, start, index);
    append_by_lane(
        row.cells, work.faces.before(index), [&](int lane) { return work.count_faces(corners, lane); },
        [&](int lane, uint32_t face) { return write_faces(corners, lane, vertex_of, face); });
  }
};

}  // namespace isolens::kernels
