// A surface net has a node in each cell whose corners differ, and a quad across each edge between unlike
// voxels. Neighbouring labels share both, so they share one wall however the nodes move. These jobs make the
// nodes of a whole label map.
#pragma once

#include "kernels/shared/labels/label_rows.h"
#include "kernels/shared/labels/prefix_sums.h"

namespace isolens::kernels {

/// Numbers some of a grid's cells, in the order of their rows.
struct CellNumbers {
  /// Each row has a bit for each cell that has a number.
  uint32_t* cells = nullptr;
  PrefixSums sums;

  ISOLENS_SHARED bool has(CellPlace place) const { return (cells[place.row] >> place.lane & 1) != 0; }
  ISOLENS_SHARED uint32_t of(CellPlace place) const {
    return sums.before(place.row) + count_bits(cells[place.row] & lanes_below(place.lane));
  }
};

/// Side 2a of a cell faces down axis a, and side 2a + 1 faces up.
ISOLENS_SHARED Int3 step_through(int side) { return along(side / 2, side % 2 * 2 - 1); }

struct NetNode {
  Int3 cell;
  /// These are the nodes beyond the six sides. Where the net does not pass a side, it is the node itself.
  uint32_t links[6];
  /// Each has a bit for each side. The node is drawn to the nodes beyond `pulled` sides, stays away from
  /// `thin` ones, and does not move along the axis of one that lies `outside` the volume.
  uint8_t pulled, thin, outside;
};

struct Net {
  /// It has no cuts.
  Extraction labels;
  CellNumbers numbers;
  NetNode* nodes = nullptr;
};

/// An element is a row.
struct CountNodes {
  static constexpr bool uses_lanes = true;

  Net net;

  ISOLENS_SHARED void operator()(size_t row) const {
    const uint32_t cells =
        CellCorners(net.labels, start_of_row(net.labels.grid, static_cast<uint32_t>(row))).mixed();
    if (!is_first_lane()) return;
    net.numbers.cells[row] = cells;
    net.numbers.sums.counts[row] = count_bits(cells);
  }
};

/// An element is a row.
struct LinkNodes {
  static constexpr bool uses_lanes = true;

  Net net;

  /// The n-th of the four corners of a side.
  ISOLENS_SHARED static int corner_of(int side, int n) {
    const int axis = side / 2;
    return side % 2 << axis | (n & 1) << (axis + 1) % 3 | n >> 1 << (axis + 2) % 3;
  }

  ISOLENS_SHARED static int count_distinct(const uint32_t (&codes)[4]) {
    return 1 + (codes[1] != codes[0] ? 1 : 0) + (codes[2] != codes[0] && codes[2] != codes[1] ? 1 : 0) +
           (codes[3] != codes[0] && codes[3] != codes[1] && codes[3] != codes[2] ? 1 : 0);
  }

  /// Whether a voxel of the side is all that its label has along that axis. Smoothing would squeeze it flat.
  ISOLENS_SHARED bool is_thin(const CellCorners& corners, int lane, Int3 cell, int side) const {
    bool thin = false;
    for (int n = 0; n < 4; ++n) {
      const int corner = corner_of(side, n);
      const uint32_t code = corners.code(lane, corner);
      if (code != corners.code(lane, corner ^ 1 << side / 2))
        thin |= code != code_at(net.labels, cell + corner_step(corner) + step_through(side));
    }
    return thin;
  }

  ISOLENS_SHARED NetNode node_in(const CellCorners& corners, int lane, Int3 cell, uint32_t own) const {
    NetNode node{.cell = cell};
    uint8_t junctions = 0;
    for (int side = 0; side < 6; ++side) {
      uint32_t codes[4];
      // What lies beyond the volume counts as a label of its own, so that a border keeps its edge.
      uint32_t regions[4];
      for (int n = 0; n < 4; ++n) {
        codes[n] = corners.code(lane, corner_of(side, n));
        regions[n] = (corners.present(corner_of(side, n)) >> lane & 1) != 0 ? codes[n] : UINT32_MAX;
      }
      const bool is_passed = count_distinct(codes) > 1;
      node.links[side] =
          is_passed ? net.numbers.of(place_of_cell(net.labels.grid, cell + step_through(side))) : own;
      const auto bit = static_cast<uint8_t>(1 << side);
      if (is_passed) node.pulled |= bit;
      if (count_distinct(regions) > 2) junctions |= bit;
      if (count_distinct(regions) == 1 && regions[0] == UINT32_MAX) node.outside |= bit;
      if (is_thin(corners, lane, cell, side)) node.thin |= bit;
    }
    // A line along which three labels meet is smoothed as a line. Otherwise it would sink into a groove.
    if (count_bits(uint32_t{junctions}) > 1) node.pulled = junctions;
    return node;
  }

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto row = static_cast<uint32_t>(element);
    if (net.numbers.cells[row] == 0) return;
    const Int3 start = start_of_row(net.labels.grid, row);
    const CellCorners corners(net.labels, start);
    for_each_lane(net.numbers.cells[row], [&](int lane) {
      const uint32_t own = net.numbers.of({row, lane});
      net.nodes[own] = node_in(corners, lane, start + Int3{lane, 0, 0}, own);
    });
  }
};

}  // namespace isolens::kernels
