// Smooths a surface net like a foam. Each node is drawn to its neighbours but stays in its cell, and each
// label has a pressure that keeps its volume that of its voxels.
#pragma once

#include "kernels/shared/labels/net_nodes.h"
#include "kernels/shared/maths/atomics.h"

namespace isolens::kernels {

struct LabelPressure {
  /// The volume beyond that of the voxels is summed in fixed point, so that no order of threads changes it.
  static constexpr double volume_units = 0x1p20;

  SharedSum excess, quads;
  /// This is the excess for each quad, when it was last measured.
  float earlier_excess;
  /// It pushes a wall outward by this many voxels a step.
  float pressure;
};

/// The quad across the edge that leaves a cell's first corner. Its corners run anticlockwise about that edge.
struct Quad {
  Float3 corners[4];

  /// It is split along its shorter diagonal, which is from corner 0 if this is true, and else from corner 1.
  ISOLENS_SHARED bool splits_at_first() const {
    const Float3 first = corners[2] - corners[0];
    const Float3 second = corners[3] - corners[1];
    return dot(first, first) <= dot(second, second);
  }
};

/// An element is a run of nodes, which mostly share their labels and so share one update of them.
struct MeasureNet {
  static constexpr uint32_t nodes_per_run = 16;

  Net net;
  uint32_t node_count;
  /// Each node lies this far from the middle of its cell.
  const Float3* offsets;
  LabelPressure* pressures;

  struct Share {
    uint32_t code = 0;
    SharedSum excess = 0, quads = 0;
  };

  /// By the divergence theorem, a triangle adds its mean x times the x of its area to the volume behind it.
  ISOLENS_SHARED static double volume_behind(const Float3& a, const Float3& b, const Float3& c, int x) {
    return (static_cast<double>(a.x + b.x + c.x) + 3.0 * x) * cross(b - a, c - a).x * (1.0 / 6);
  }

  /// How much the label below the edge has gained, since the quad lay between the two voxels.
  ISOLENS_SHARED SharedSum gain_across(uint32_t index, const NetNode& node, int axis) const {
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    const uint32_t beside = node.links[2 * first];
    const Quad quad{{offsets[index], offsets[beside] - along(first, 1.0F),
                     offsets[net.nodes[beside].links[2 * second]] - along(first, 1.0F) - along(second, 1.0F),
                     offsets[node.links[2 * second]] - along(second, 1.0F)}};
    const auto& [a, b, c, d] = quad.corners;
    const int x = node.cell.x;
    const double volume = quad.splits_at_first() ? volume_behind(a, b, c, x) + volume_behind(a, c, d, x)
                                                 : volume_behind(b, c, d, x) + volume_behind(b, d, a, x);
    return static_cast<SharedSum>(
        static_cast<int64_t>((volume - (axis == 0 ? x : 0)) * LabelPressure::volume_units));
  }

  ISOLENS_SHARED void add_to_label(const Share& share) const {
    accumulate(pressures[share.code].excess, share.excess);
    accumulate(pressures[share.code].quads, share.quads);
  }

  ISOLENS_SHARED void operator()(size_t run) const {
    // Most runs lie on one wall, so the two labels that were met last are summed here.
    Share latest;
    Share other;
    const auto add = [&](uint32_t code, SharedSum gain) {
      if (code == 0) return;
      if (code != latest.code) {
        const Share earlier = other;
        other = latest;
        latest = code == earlier.code ? earlier : Share{code};
        if (code != earlier.code) add_to_label(earlier);
      }
      latest.excess += gain;
      ++latest.quads;
    };
    const auto end = static_cast<uint32_t>(smaller<size_t>((run + 1) * nodes_per_run, node_count));
    for (auto index = static_cast<uint32_t>(run * nodes_per_run); index < end; ++index) {
      const NetNode& node = net.nodes[index];
      uint32_t codes[8];
      read_cell<0b10111>(net.labels, node.cell, codes);
      const uint32_t lower = codes[0];
      for (int axis = 0; axis < 3; ++axis) {
        const uint32_t upper = codes[1 << axis];
        if (upper == lower) continue;
        const SharedSum gain = gain_across(index, node, axis);
        add(lower, gain);
        add(upper, -gain);
      }
    }
    add_to_label(latest);
    add_to_label(other);
  }
};

/// Steers each pressure by what MeasureNet found, and clears that. An element is a code.
struct SetPressures {
  LabelPressure* pressures;
  /// The new pressure is `kept` times the old one, less these two gains times the excess and its growth.
  float kept, excess_gain, growth_gain;

  ISOLENS_SHARED void operator()(size_t code) const {
    // A label that its cells hold back would otherwise raise its pressure without end.
    constexpr float greatest = 0.5F;

    LabelPressure& label = pressures[code];
    if (label.quads == 0) return;
    const auto excess = static_cast<float>(static_cast<double>(static_cast<int64_t>(label.excess)) /
                                           LabelPressure::volume_units / static_cast<double>(label.quads));
    const float pressure =
        kept * label.pressure - excess_gain * excess - growth_gain * (excess - label.earlier_excess);
    label = {0, 0, excess, clamped(pressure, -greatest, greatest)};
  }
};

/// Finds what the pressures do to each node in one step. An element is a node.
struct PushNodes {
  Net net;
  const LabelPressure* pressures;
  Float3* pushes;

  ISOLENS_SHARED void operator()(size_t index) const {
    uint32_t codes[8];
    read_cell<0xff>(net.labels, net.nodes[index].cell, codes);
    const auto at = [&](int corner) { return pressures[codes[corner]].pressure; };
    // These are the differences along the cell's four diagonals.
    const float a = at(0) - at(7);
    const float b = at(1) - at(6);
    const float c = at(2) - at(5);
    const float d = at(3) - at(4);
    pushes[index] = Float3{(a - b) + (c - d), (a + b) - (c + d), (a + b) + (c + d)} * 0.25F;
  }
};

/// An element is a node.
struct MoveNodes {
  const NetNode* nodes;
  const Float3* offsets;
  const Float3* pushes;
  /// A node goes this share of the way to the middle of its neighbours.
  float relaxation;
  Float3* moved;

  ISOLENS_SHARED void operator()(size_t index) const {
    // Nodes of two cells never quite meet, and a feature that is one voxel thin keeps half of that.
    constexpr float reach = 0.49F;
    constexpr float thin_reach = 0.25F;
    const NetNode& node = nodes[index];
    Float3 sum{};
    for (int side = 0; side < 6 && relaxation != 0; ++side) {
      const auto weight = static_cast<float>(node.pulled >> side & 1);
      sum = sum + (offsets[node.links[side]] + convert<float>(step_through(side))) * weight;
    }
    const Float3 middle = sum * (1 / static_cast<float>(count_bits(uint32_t{node.pulled})));
    const Float3 wanted = offsets[index] + (middle - offsets[index]) * relaxation + pushes[index];
    const auto within_cell = [&](float offset, int axis) {
      const auto reach_to = [&](int side) { return (node.thin >> side & 1) != 0 ? thin_reach : reach; };
      const bool is_pinned = (node.outside >> 2 * axis & 3) != 0;
      return is_pinned ? 0 : clamped(offset, -reach_to(2 * axis), reach_to(2 * axis + 1));
    };
    moved[index] = {within_cell(wanted.x, 0), within_cell(wanted.y, 1), within_cell(wanted.z, 2)};
  }
};

}  // namespace isolens::kernels
