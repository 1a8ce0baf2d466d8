// A tile is a block of one level of a pyramid, with a margin that repeats the voxels of its neighbours, which
// may be of other levels. Marching cubes runs on it as on any grid. Each margin voxel is then moved to the
// centre of the voxel that it repeats, so the cells of a seam become the wedges that join two levels without
// a crack. This is the dual mesh of Wald, "A Simple, General, and GPU Friendly Method for Computing Dual Mesh
// and Iso-Surfaces of Adaptive Mesh Refinement Data" (2020).
#pragma once

#include "kernels/shared/filters/compaction.h"
#include "kernels/shared/filters/move_vertices.h"

namespace isolens::kernels {

/// Each axis has four zones: the lower margin, the two halves of the block, and the upper margin.
struct TileFrame {
  /// The first voxel makes the seam, and the second gives it normals.
  static constexpr int margin = 2;
  static constexpr int zones_across = 4;
  /// A cell lies within a zone, or between two.
  static constexpr int classes_across = 2 * zones_across - 1;

  /// This is the index, in the tile's level, of its first voxel.
  Int3 first{};
  /// The block's upper half and the upper margin start at these voxels of the tile.
  Int3 middle{}, end{};
  /// A voxel of the tile's level is 2^shift of the finest long.
  Int3 shift{};
  /// These are the corners of the crop: in the tile's voxels, and in the finest.
  Int3 first_kept{}, last_kept{}, low{}, high{};
  /// The same shifts, for the voxels that each zone holds.
  Vec3<uint8_t> zone_shifts[zones_across * zones_across * zones_across]{};
  /// Finer tiles draw these zones.
  bool refined_zones[zones_across * zones_across * zones_across]{};
  /// Of all the tiles that share a cell, exactly one owns it.
  bool owned_classes[classes_across * classes_across * classes_across]{};

  ISOLENS_SHARED int zone_along(int axis, int voxel) const {
    return voxel < margin ? 0
                          : (voxel >= component(end, axis) ? 3 : (voxel >= component(middle, axis) ? 2 : 1));
  }

  /// A cap lies in the crop's outer voxels, and goes with the cell beneath it.
  ISOLENS_SHARED bool owns(const Int3& cell) const {
    int index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int voxel =
          larger(smaller(component(cell, axis), component(last_kept, axis) - 1), component(first_kept, axis));
      const int lower = zone_along(axis, voxel);
      const int upper = zone_along(axis, voxel + 1);
      index = index * classes_across + (lower == upper ? 2 * lower : 2 * upper - 1);
    }
    return owned_classes[index];
  }

  ISOLENS_SHARED int zone_at(const Int3& voxel) const {
    return (zone_along(2, voxel.z) * zones_across + zone_along(1, voxel.y)) * zones_across +
           zone_along(0, voxel.x);
  }
  ISOLENS_SHARED Int3 shifts_at(const Int3& voxel) const { return convert<int>(zone_shifts[zone_at(voxel)]); }

  /// Returns where a voxel lies among the finest. One that the crop ends in lies on the crop's face.
  ISOLENS_SHARED Float3 place_of(const Int3& voxel) const {
    const Int3 shifts = shifts_at(voxel);
    const auto along_axis = [&](int axis) {
      const int size = 1 << component(shifts, axis);
      const int start = (component(first + voxel, axis) * (1 << component(shift, axis))) & -size;
      if (start <= component(low, axis)) return static_cast<float>(component(low, axis));
      if (start + size > component(high, axis)) return static_cast<float>(component(high, axis));
      return static_cast<float>(start) + static_cast<float>(size - 1) / 2;
    };
    return {along_axis(0), along_axis(1), along_axis(2)};
  }
};

ISOLENS_SHARED int steepest_axis(const LinearForm& plane) {
  const Float3 slopes{fabsf(plane.slope.x), fabsf(plane.slope.y), fabsf(plane.slope.z)};
  return slopes.x == largest(slopes) ? 0 : (slopes.y == largest(slopes) ? 1 : 2);
}

/// Takes the place of MarkKept, and keeps what a tile owns of its mesh. An element is a word.
struct MarkOwned {
  Compaction all;
  TileFrame tile;
  /// This is the plane that is capped, in the tile's voxels. With no cap it is positive.
  LinearForm cap{{}, 1};

  ISOLENS_SHARED bool is_in_cap(const Float3& position) const { return cap(position) < CutPlanes::in_plane; }
  ISOLENS_SHARED Int3 across_cap() const { return along(steepest_axis(cap), 1); }

  /// A finer tile owns the seam, but sees the plane only within its own region. So where the cap lies in this
  /// tile's half of a seam, this tile draws it.
  ISOLENS_SHARED bool fills_seam(const Int3& cell, const Float3& position) const {
    const Int3 step = across_cap();
    const float share = dot(position - convert<float>(cell), convert<float>(step));
    return (share <= 0.5F && tile.refined_zones[tile.zone_at(cell + step)] && tile.owns(cell - step)) ||
           (share >= 0.5F && tile.refined_zones[tile.zone_at(cell)] && tile.owns(cell + step));
  }

  ISOLENS_SHARED bool keeps_face(const Face& face) const {
    const Float3* const positions = all.work.mesh.positions;
    const auto least = [&](int axis) {
      return static_cast<int>(
          smaller(component(positions[face.x], axis),
                  smaller(component(positions[face.y], axis), component(positions[face.z], axis))));
    };
    const Int3 cell{least(0), least(1), least(2)};
    if (tile.owns(cell)) return true;
    const Float3 a = positions[face.x];
    const Float3 b = positions[face.y];
    const Float3 c = positions[face.z];
    return is_in_cap(a) && is_in_cap(b) && is_in_cap(c) &&
           (fills_seam(cell, a) || fills_seam(cell, b) || fills_seam(cell, c));
  }

  /// A vertex with a whole coordinate also touches the cell before it.
  ISOLENS_SHARED bool keeps_vertex(const Float3& position) const {
    const Int3 cell = convert<int>(position);
    const Float3 share = position - convert<float>(cell);
    const int whole_axes = (share.x == 0 ? 1 : 0) | (share.y == 0 ? 2 : 0) | (share.z == 0 ? 4 : 0);
    for (int back = 0; back < 8; ++back) {
      if ((back & ~whole_axes) != 0) continue;
      const Int3 touched = cell - corner_step(back);
      if (tile.owns(touched) ||
          (is_in_cap(position) && (tile.owns(touched - across_cap()) || tile.owns(touched + across_cap()))))
        return true;
    }
    return false;
  }

  ISOLENS_SHARED void operator()(size_t word) const {
    all.mark(
        word, [&](size_t vertex) { return keeps_vertex(all.work.mesh.positions[vertex]); },
        [&](const Face& face) { return keeps_face(face); });
  }
};

/// Takes a tile's mesh to the coordinates of the finest grid. An element is a vertex.
struct PlaceTileVertices {
  Float3* positions;
  const MeshSize* size;
  TileFrame tile;
  /// This is the plane that is capped, in the tile's voxels and in the finest. With no cap it is positive.
  LinearForm cap_in_tile{{}, 1}, cap{{}, 1};

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex >= size->vertices) return;
    const Float3 position = positions[vertex];
    const Int3 voxel = convert<int>(position);
    const Float3 share = position - convert<float>(voxel);
    // A vertex lies on an edge, so at most one share is above zero.
    const Int3 step{share.x > 0 ? 1 : 0, share.y > 0 ? 1 : 0, share.z > 0 ? 1 : 0};
    const Float3 from = tile.place_of(voxel);
    const Float3 to = tile.place_of(voxel + step);
    Float3 place = from + (to - from) * largest(share);
    // A seam would otherwise bend the cap.
    if (cap_in_tile(position) < CutPlanes::in_plane) {
      // Tiles of two levels find the plane at different shares of a seam's edge, but agree on its kept end.
      const bool keeps_from = cap_in_tile(convert<float>(voxel)) >= 0;
      if (keeps_from != (cap_in_tile(convert<float>(voxel + step)) >= 0) &&
          tile.shifts_at(voxel) != tile.shifts_at(voxel + step))
        place = keeps_from ? from : to;
      const int steepest = steepest_axis(cap);
      place = place - along(steepest, cap(place) / component(cap.slope, steepest));
    }
    positions[vertex] = place;
  }
};

/// Copies a mesh to the end of another. An element is a vertex and a face.
struct AppendMesh {
  MeshOutput from, to;
  MeshSize size, before;
  /// It gives the new code for each old one, if the mesh has codes.
  const uint32_t* new_codes;

  ISOLENS_SHARED void operator()(size_t index) const {
    if (index < size.vertices) {
      copy_vertex(from, index, to, before.vertices + index);
      if (from.codes != nullptr) to.codes[before.vertices + index] = new_codes[from.codes[index]];
    }
    if (index < size.faces)
      to.faces[before.faces + index] =
          from.faces[index] + Face{before.vertices, before.vertices, before.vertices};
  }
};

}  // namespace isolens::kernels
