// Makes the meshes of the shown labels from a smoothed net. The cuts are applied here, so neither they nor
// hiding a label move what is left. Positions are in even coordinates.
#pragma once

#include "kernels/shared/cubes/edge_vertex.h"
#include "kernels/shared/labels/net_smoothing.h"

namespace isolens::kernels {

struct NetCell {
  uint32_t first_vertex;
  /// Each corner has four bits, which count from `first_vertex` to the vertex of its region.
  uint32_t vertex_steps;

  ISOLENS_SHARED uint32_t vertex_of(int corner) const {
    return first_vertex + (vertex_steps >> 4 * corner & 15);
  }
};

/// Adds the corners that an edge joins to any of `corners`.
ISOLENS_SHARED uint32_t with_adjacent_corners(uint32_t corners) {
  return corners | (corners & 0x55) << 1 | (corners & 0xaa) >> 1 | (corners & 0x33) << 2 |
         (corners & 0xcc) >> 2 | (corners & 0x0f) << 4 | corners >> 4;
}

struct NetSurface {
  /// It has the cuts.
  Extraction labels;
  ShownCodes shown;
  /// These number the cells that hold vertices.
  CellNumbers numbers;
  PrefixSums vertices, faces;

  /// The corners that a cut has taken. Those beyond the volume are not among them.
  ISOLENS_SHARED uint32_t cut_corners(const CellCorners& corners, int lane, Int3 cell) const {
    uint32_t cut = 0;
    for (int corner = 0; corner < 8; ++corner) {
      if ((corners.present(corner) >> lane & 1) == 0 &&
          is_in_grid(labels.grid.dims, cell + corner_step(corner)))
        cut |= 1U << corner;
    }
    return cut;
  }

  /// No face lies toward these corners.
  ISOLENS_SHARED uint32_t open_corners(const CellCorners& corners, int lane, Int3 cell) const {
    return labels.cap ? 0 : cut_corners(corners, lane, cell);
  }

  /// Calls `visit(code, corner mask)` for each vertex of a cell. A region is the corners of one label that
  /// edges join. Each has its own vertex, so that parts which touch only at a corner stay apart.
  template <class Visit>
  ISOLENS_SHARED void for_each_region(const CellCorners& corners, int lane, uint32_t open,
                                      Visit visit) const {
    corners.for_each_label(lane, shown, [&](uint32_t code, uint32_t rest) {
      while (rest != 0) {
        uint32_t region = 0;
        for (uint32_t grown = rest & -rest; grown != region; grown = with_adjacent_corners(region) & rest)
          region = grown;
        rest ^= region;
        if ((with_adjacent_corners(region) & ~region & ~open) != 0) visit(code, region);
      }
    });
  }

  /// Calls `visit(axis, corner)` for each quad that the cell owns. The label at that corner is behind it.
  template <class Visit>
  ISOLENS_SHARED void for_each_quad(const CellCorners& corners, int lane, uint32_t open, Visit visit) const {
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t lower = corners.code(lane, 0);
      const uint32_t upper = corners.code(lane, 1 << axis);
      if (lower == upper || (open & (1U | 1U << (1 << axis))) != 0) continue;
      if (shown.has(lower)) visit(axis, 0);
      if (shown.has(upper)) visit(axis, 1 << axis);
    }
  }

  ISOLENS_SHARED uint32_t count_vertices(const CellCorners& corners, int lane, Int3 start) const {
    uint32_t count = 0;
    for_each_region(corners, lane, open_corners(corners, lane, start + Int3{lane, 0, 0}),
                    [&](uint32_t, uint32_t) { ++count; });
    return count;
  }

  ISOLENS_SHARED uint32_t count_faces(const CellCorners& corners, int lane, Int3 start) const {
    uint32_t count = 0;
    for_each_quad(corners, lane, open_corners(corners, lane, start + Int3{lane, 0, 0}),
                  [&](int, int) { count += 2; });
    return count;
  }

  /// Does `append_by_lane` for the cells of a row that hold vertices, at the place that `sums` gives the row.
  /// It calls `count(corners, lane, start)` and `write(corners, lane, start, first)`.
  template <class Count, class Write>
  ISOLENS_SHARED void append_row(uint32_t row, const PrefixSums& sums, Count count, Write write) const {
    if (numbers.cells[row] == 0) return;
    const Int3 start = start_of_row(labels.grid, row);
    CellCorners corners(labels, start);
    corners.find_labels();
    append_by_lane(
        numbers.cells[row], sums.before(row), [&](int lane) { return count(corners, lane, start); },
        [&](int lane, uint32_t first) { return write(corners, lane, start, first); });
  }
};

/// An element is a row.
struct CountNetSurface {
  static constexpr bool uses_lanes = true;

  NetSurface work;

  ISOLENS_SHARED void operator()(size_t row) const {
    const Int3 start = start_of_row(work.labels.grid, static_cast<uint32_t>(row));
    CellCorners corners(work.labels, start);
    uint32_t cells = corners.mixed();
    if (cells != 0) corners.find_labels();
    const auto vertices_in = [&](int lane) { return work.count_vertices(corners, lane, start); };
    cells = lanes_where(cells, [&](int lane) { return vertices_in(lane) > 0; });
    const uint32_t vertices = sum_over_lanes(cells, vertices_in);
    const uint32_t faces =
        sum_over_lanes(cells, [&](int lane) { return work.count_faces(corners, lane, start); });
    if (!is_first_lane()) return;
    work.numbers.cells[row] = cells;
    work.numbers.sums.counts[row] = count_bits(cells);
    work.vertices.counts[row] = vertices;
    work.faces.counts[row] = faces;
  }
};

/// An element is a row.
struct WriteNetVertices {
  static constexpr bool uses_lanes = true;

  NetSurface work;
  CellNumbers nodes;
  const Float3* offsets;
  NetCell* cells;
  MeshOutput mesh;

  /// Moves a vertex of a cell that is cut into the planes that cut it.
  ISOLENS_SHARED Float3 on_cuts(Float3 voxel, Int3 cell) const {
    const Extraction& labels = work.labels;
    const auto on_crop = [](float place, int index, int first, int last, int count) {
      if (index < first && first > 0) return static_cast<float>(first);
      return index >= last && last + 1 < count ? static_cast<float>(last) : place;
    };
    const auto& [first, last] = labels.box;
    const Int3 dims = labels.grid.dims;
    const Float3 place = labels.stretch.place_of({on_crop(voxel.x, cell.x, first.x, last.x, dims.x),
                                                  on_crop(voxel.y, cell.y, first.y, last.y, dims.y),
                                                  on_crop(voxel.z, cell.z, first.z, last.z, dims.z)});
    bool is_clipped = false;
    for (int corner = 0; corner < 8; ++corner) is_clipped |= labels.is_clipped(cell + corner_step(corner));
    const Float3 slope = labels.clip.slope;
    return is_clipped ? place - slope * (labels.clip(place) / dot(slope, slope)) : place;
  }

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto row = static_cast<uint32_t>(element);
    const auto count_vertices = [&](const CellCorners& corners, int lane, Int3 start) {
      return work.count_vertices(corners, lane, start);
    };
    const auto write = [&](const CellCorners& corners, int lane, Int3 start, uint32_t first) {
      const Int3 cell = start + Int3{lane, 0, 0};
      const uint32_t cut = work.cut_corners(corners, lane, cell);
      Float3 position = convert<float>(cell) + Float3{0.5F, 0.5F, 0.5F};
      if (nodes.has({row, lane})) position = position + offsets[nodes.of({row, lane})];
      position = cut != 0 ? on_cuts(position, cell) : work.labels.stretch.place_of(position);
      NetCell written{first, 0};
      uint32_t count = 0;
      work.for_each_region(corners, lane, work.labels.cap ? 0 : cut, [&](uint32_t code, uint32_t region) {
        for (int corner = 0; corner < 8; ++corner)
          written.vertex_steps |= (region >> corner & 1) * count << 4 * corner;
        mesh.positions[first + count] = position;
        mesh.codes[first + count++] = code;
      });
      cells[work.numbers.of({row, lane})] = written;
      return count;
    };
    work.append_row(row, work.vertices, count_vertices, write);
  }
};

/// Writes the faces and the normals. An element is a row.
struct WriteNetFaces {
  static constexpr bool uses_lanes = true;

  NetSurface work;
  const NetCell* cells;
  MeshOutput mesh;

  ISOLENS_SHARED NetCell cell_at(Int3 cell) const {
    return cells[work.numbers.of(place_of_cell(work.labels.grid, cell))];
  }

  /// Sums the corners of the quads around a region's vertex.
  ISOLENS_SHARED Float3 inward_at(Int3 cell, const Float3& position, uint32_t region, uint32_t open) const {
    // Where the quads have no area, the direction is that of the voxels' own faces.
    constexpr float least_area = 1e-3F;
    Float3 inward{};
    for (uint32_t rest = region; rest != 0; rest &= rest - 1) {
      const int corner = lowest_bit(rest);
      const auto sign_along = [&](int axis) { return (corner >> axis & 1) * 2 - 1; };
      const auto arm_along = [&](int axis) {
        const Float3 other = mesh.positions[cell_at(cell + along(axis, sign_along(axis))).first_vertex];
        return (other - position) * static_cast<float>(sign_along(axis));
      };
      for (int axis = 0; axis < 3; ++axis) {
        if (((region | open) >> (corner ^ 1 << axis) & 1) != 0) continue;
        const Float3 area =
            cross(arm_along((axis + 1) % 3), arm_along((axis + 2) % 3)) + along(axis, least_area);
        inward = inward + area * static_cast<float>(sign_along(axis));
      }
    }
    return inward;
  }

  ISOLENS_SHARED void write_quad(Int3 cell, int axis, int corner, uint32_t index) const {
    const int first = 1 << (axis + 1) % 3;
    const int second = 1 << (axis + 2) % 3;
    const auto vertex = [&](int back) { return cell_at(cell - corner_step(back)).vertex_of(corner | back); };
    const uint32_t a = vertex(0);
    const uint32_t b = vertex(first);
    const uint32_t c = vertex(first | second);
    const uint32_t d = vertex(second);
    const bool at_first =
        Quad{{mesh.positions[a], mesh.positions[b], mesh.positions[c], mesh.positions[d]}}.splits_at_first();
    const bool is_reversed = (corner != 0) != work.labels.reverse_winding;
    const auto wound = [&](const Face& face) { return is_reversed ? Face{face.z, face.y, face.x} : face; };
    mesh.faces[index] = wound(at_first ? Face{a, b, c} : Face{b, c, d});
    mesh.faces[index + 1] = wound(at_first ? Face{a, c, d} : Face{b, d, a});
  }

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto row = static_cast<uint32_t>(element);
    const auto count_faces = [&](const CellCorners& corners, int lane, Int3 start) {
      return work.count_faces(corners, lane, start);
    };
    const auto write = [&](const CellCorners& corners, int lane, Int3 start, uint32_t first) {
      const Int3 cell = start + Int3{lane, 0, 0};
      const uint32_t open = work.open_corners(corners, lane, cell);
      uint32_t vertex = cell_at(cell).first_vertex;
      work.for_each_region(corners, lane, open, [&](uint32_t, uint32_t region) {
        const Float3 inward = inward_at(cell, mesh.positions[vertex], region, open);
        mesh.normals[vertex++] = normalised(work.labels.gradient_to_normal * inward);
      });
      uint32_t count = 0;
      work.for_each_quad(corners, lane, open, [&](int axis, int corner) {
        write_quad(cell, axis, corner, first + count);
        count += 2;
      });
      return count;
    };
    work.append_row(row, work.faces, count_faces, write);
  }
};

}  // namespace isolens::kernels
