// Shadows and ambient light within a volume. They are found on a coarse grid, with no random numbers, so they
// are soft and the same on every frame.
#pragma once

#include "kernels/shared/march/transfer_table.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens::kernels {

/// Its nodes lie about equally far apart along each axis, and its corners are the volume's.
struct LightGrid {
  Int3 dims{};
  /// This is the number of steps between nodes in one even coordinate.
  Float3 nodes_per_voxel{};
  /// Takes a unit direction in the world to about one step between nodes.
  Matrix3<float> from_world;
  /// The lowest byte is the share of the key light that arrives, and the third that of the ambient light.
  const uint32_t* words = nullptr;

  size_t count() const { return static_cast<size_t>(dims.x) * dims.y * dims.z; }

  /// Returns the two shares as x and z. They are read a little way along the normal, since a surface would
  /// otherwise lie in its own shadow.
  ISOLENS_SHARED Float3 at(const Float3& place, const Float3& normal) const {
    constexpr float lift = 1.5F;
    const Float3 node{place.x * nodes_per_voxel.x, place.y * nodes_per_voxel.y, place.z * nodes_per_voxel.z};
    return blend_bytes(words, dims, GridCell::nearest(dims, node + from_world * normal * lift)) *
           (1.0F / (255 * 256));
  }
};

/// What is left of a volume after its crop and the clip plane, in even coordinates.
struct KeptPart {
  Float3 low{}, high{};
  LinearForm clip{{}, 1};
  /// A slab reaches from -1 to 1 of this. Rays know it by their depths instead.
  LinearForm across_slab;

  ISOLENS_SHARED bool holds(const Float3& place) const {
    return smallest(place - low) >= 0 && largest(place - high) <= 0 && clip(place) >= 0 &&
           fabsf(across_slab(place)) <= 1;
  }
  bool operator==(const KeptPart&) const = default;
};

/// Gives each node the optical depth of one step between nodes. An element is a node, here and below.
struct GatherExtinction {
  ScalarField field;
  TransferTable table;
  KeptPart kept;
  LightGrid grid;
  /// This is the number of smallest spacings in that step.
  float step_length;
  float* depths;

  ISOLENS_SHARED void operator()(size_t node) const {
    // Without a limit, one dense sample would darken all the nodes around it.
    constexpr float deepest = 2.5F;
    const Float3 middle = convert<float>(voxel_of(grid.dims, node));
    float sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const auto coordinate = [&](int axis) {
        return (component(middle, axis) + ((corner >> axis & 1) != 0 ? 0.25F : -0.25F)) /
               component(grid.nodes_per_voxel, axis);
      };
      const Float3 place{coordinate(0), coordinate(1), coordinate(2)};
      if (!kept.holds(place)) continue;
      const float value = field.at(place);
      if (is_finite(value)) sum += smaller(table.at(value).extinction * step_length, deepest);
    }
    depths[node] = sum / 8;
  }
};

/// Finds how much of the key light and of the ambient light arrives at each node.
struct CastLight {
  LightGrid grid;
  const float* depths;
  Float3 toward_key;
  /// The ambient light does not depend on the camera, so it can stay as it is.
  bool keeps_ambient;
  uint32_t* words;

  ISOLENS_SHARED void operator()(size_t node) const {
    const Int3 index = voxel_of(grid.dims, node);
    if (!is_near_matter(index)) {
      words[node] = 0xff00ffU;
      return;
    }
    const Float3 start = convert<float>(index);
    const auto to_code = [](float share) {
      return static_cast<uint32_t>(round_to_int(smaller(share, 1.0F) * 255));
    };
    const uint32_t ambient = keeps_ambient ? words[node] >> 16 : to_code(ambient_at(start));
    // Shadows fall far, so the key light takes many steps, which grow slowly.
    constexpr int key_steps = 64;
    constexpr float key_growth = 1.04F;
    words[node] = to_code(light_along(start, toward_key, key_steps, key_growth)) | ambient << 16;
  }

 private:
  ISOLENS_SHARED bool is_near_matter(const Int3& index) const {
    constexpr int reach = 3;
    bool is_near = depths[voxel_offset(grid.dims, index)] > 0;
    for (int axis = 0; axis < 3 && !is_near; ++axis) {
      for (int away = -reach; away <= reach; ++away) {
        const int other = component(index, axis) + away;
        is_near |= other >= 0 && other < component(grid.dims, axis) &&
                   depths[voxel_offset(grid.dims, index + along(axis, away))] > 0;
      }
    }
    return is_near;
  }

  /// The share of light that arrives from a direction in the world, by steps that grow.
  ISOLENS_SHARED float light_along(const Float3& start, const Float3& direction, int steps,
                                   float growth) const {
    constexpr float dark = 6;
    const Float3 step = grid.from_world * direction;
    const Float3 last = convert<float>(grid.dims - Int3{1, 1, 1});
    float depth = 0;
    float reached = 0.6F;
    float length = 1;
    for (int taken = 0; taken < steps && depth < dark; ++taken) {
      const Float3 place = start + step * (reached + length / 2);
      if (smallest(place) < 0 || largest(place - last) > 0) break;
      depth += trilinear(depths, grid.dims, GridCell::at(grid.dims, place)) * length;
      reached += length;
      length *= growth;
    }
    return exponential(-depth);
  }

  /// It looks toward the twelve corners of an icosahedron.
  ISOLENS_SHARED float ambient_at(const Float3& start) const {
    // An open surface sees little more than half of all directions, and should get all the ambient light.
    constexpr float open_share = 0.6F;
    // Only what is near keeps ambient light away, so a few steps that grow fast are enough.
    constexpr int steps = 5;
    constexpr float growth = 1.5F;
    float sum = 0;
    for (int corner = 0; corner < 12; ++corner) {
      const int axis = corner / 4;
      const Float3 direction = along(axis, (corner & 1) != 0 ? 0.8507F : -0.8507F) +
                               along((axis + 1) % 3, (corner & 2) != 0 ? 0.5257F : -0.5257F);
      sum += light_along(start, direction, steps, growth);
    }
    return sum / (12 * open_share);
  }
};

/// Blurs the light by weights of 1, 2 and 1 along each axis. The grid would otherwise show as rings on a
/// smooth surface.
struct SoftenLight {
  Int3 dims;
  const uint32_t* from;
  uint32_t* to;

  ISOLENS_SHARED void operator()(size_t node) const {
    const Int3 middle = voxel_of(dims, node);
    // Both shares are summed at once, since each has eight bits to spare above it.
    uint32_t sum = 0x200020U;
    for (int z = -1; z <= 1; ++z) {
      for (int y = -1; y <= 1; ++y) {
        const uint32_t* const row = from + voxel_offset(dims, {0, clamped(middle.y + y, 0, dims.y - 1),
                                                               clamped(middle.z + z, 0, dims.z - 1)});
        const uint32_t along_row =
            row[larger(middle.x - 1, 0)] + 2 * row[middle.x] + row[smaller(middle.x + 1, dims.x - 1)];
        sum += along_row << (2 - z * z - y * y);
      }
    }
    to[node] = sum >> 6 & 0xff00ffU;
  }
};

}  // namespace isolens::kernels
