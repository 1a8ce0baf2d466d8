// Writes what WriteLabelCubes writes, from a list of the busy cells. Most cells of a row are idle, and on the
// GPU they would leave most of a warp idle too.
#pragma once

#include "kernels/shared/labels/label_cubes.h"

namespace isolens::kernels {

/// An entry is a cell's row times the number of lanes, plus its lane. An element is a row.
struct ListLabelCells {
  const LabelRow* rows;
  PrefixSums cells;
  uint32_t* list;

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto row = static_cast<uint32_t>(element);
    uint32_t index = cells.before(row);
    for (uint32_t rest = rows[row].busy_cells(); rest != 0; rest &= rest - 1)
      list[index++] = row * lane_count + lowest_bit(rest);
  }
};

/// The lanes of a group are successive entries of the list.
struct ListedCells {
  const uint32_t* list;
  uint32_t count;
  /// These are for each group.
  PrefixSums faces;

  struct Cell {
    uint32_t row;
    int lane;
    Int3 start;
    CornersOfCells<false> corners;
    bool has_faces;
  };

  ISOLENS_SHARED uint32_t lanes_of(size_t group) const {
    const uint32_t left = count - static_cast<uint32_t>(group) * lane_count;
    return left >= lane_count ? ~0U : lanes_below(static_cast<int>(left));
  }

  ISOLENS_SHARED Cell cell_at(const LabelCubes& work, size_t group, int slot) const {
    const uint32_t entry = list[group * lane_count + slot];
    const uint32_t row = entry / lane_count;
    const auto lane = static_cast<int>(entry % lane_count);
    const Int3 start = start_of_row(work.labels.grid, row);
    Cell cell{row, lane, start, {work.labels, start, lane}, (work.rows[row].cells >> lane & 1) != 0};
    cell.corners.find_labels();
    return cell;
  }

  ISOLENS_SHARED uint32_t count_faces(const LabelCubes& work, size_t group, int slot) const {
    const Cell cell = cell_at(work, group, slot);
    return cell.has_faces ? work.count_faces(cell.corners, cell.lane) : 0;
  }
};

/// An element is a group.
struct CountListedFaces {
  static constexpr bool uses_lanes = true;
  LabelCubes work;
  ListedCells cells;

  ISOLENS_SHARED void operator()(size_t group) const {
    const uint32_t count =
        sum_over_lanes(cells.lanes_of(group), [&](int slot) { return cells.count_faces(work, group, slot); });
    if (is_first_lane()) cells.faces.counts[group] = count;
  }
};

/// An element is a group.
struct WriteListedCells {
  static constexpr bool uses_lanes = true;
  WriteLabelCubes writer;
  ListedCells cells;

  ISOLENS_SHARED void operator()(size_t group) const {
    const LabelCubes& work = writer.work;
    const auto write = [&](int slot, uint32_t first_face) {
      const auto [index, lane, start, corners, has_faces] = cells.cell_at(work, group, slot);
      const LabelRow row = work.rows[index];
      const uint32_t first = work.vertices.before(index);
      const uint32_t inner = writer.inner_lanes(start);
      writer.write_vertices<0>(corners, start, lane, row, first, inner);
      writer.write_vertices<1>(corners, start, lane, row, first, inner);
      writer.write_vertices<2>(corners, start, lane, row, first, inner);
      return has_faces ? writer.write_faces(corners, lane, EdgeVertices(work, start, index), first_face) : 0;
    };
    append_by_lane(
        cells.lanes_of(group), cells.faces.before(static_cast<uint32_t>(group)),
        [&](int slot) { return cells.count_faces(work, group, slot); }, write);
  }
};

}  // namespace isolens::kernels
