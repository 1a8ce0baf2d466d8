// Jobs that move the vertices of an extracted mesh. They may be given more elements than it has vertices.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/cubes/extraction.h"

namespace isolens::kernels {

/// Moves a mesh from a box's coordinates to its volume's. An element is a vertex.
struct ShiftVertices {
  Float3* positions;
  /// It is null when the mesh has no edge ids.
  EdgeId* edge_ids;
  const MeshSize* size;
  Int3 shift;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex >= size->vertices) return;
    positions[vertex] = positions[vertex] + convert<float>(shift);
    if (edge_ids != nullptr) edge_ids[vertex].voxel = edge_ids[vertex].voxel + shift;
  }
};

/// Takes a mesh from the voxel coordinates of a stretched grid to even ones. That is linear within a cell, so
/// every face lands exactly. The grid's axes must be the world's. An element is a vertex.
struct StretchVertices {
  Float3* positions;
  Float3* normals;
  const MeshSize* size;
  Stretch stretch;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex >= size->vertices) return;
    const Float3 steps = stretch.steps_at(positions[vertex]);
    const Float3 normal = normals[vertex];
    positions[vertex] = stretch.place_of(positions[vertex]);
    normals[vertex] = normalised({normal.x / steps.x, normal.y / steps.y, normal.z / steps.z});
  }
};

/// The planes in which caps lie, in the coordinates of a mesh's positions.
struct CutPlanes {
  /// This allows for the rounding of positions some thousands of voxels from the origin.
  static constexpr float in_plane = 1.0F / 512;

  /// These are the corners of the crop box.
  Float3 first, last;
  /// Its steepest slope is 1. With no clip plane it is positive everywhere.
  LinearForm clip{{0, 0, 0}, 1};

  /// Sums the directions that lead out through the planes that a point lies in. It is zero for other points.
  ISOLENS_SHARED Float3 outward_at(const Float3& point) const {
    const auto side = [](float place, float low, float high) {
      return (place >= high ? 1.0F : 0.0F) - (place <= low ? 1.0F : 0.0F);
    };
    const Float3 through_box{side(point.x, first.x, last.x), side(point.y, first.y, last.y),
                             side(point.z, first.z, last.z)};
    return clip(point) < in_plane ? through_box - clip.slope : through_box;
  }

  ISOLENS_SHARED bool holds(const Float3& point) const {
    const Float3 outward = outward_at(point);
    return dot(outward, outward) > 0;
  }
  ISOLENS_SHARED Float3 lifted(const Float3& point, float distance) const {
    return point + outward_at(point) * distance;
  }

  bool operator==(const CutPlanes&) const = default;
};

/// Raises a mesh's caps a little, so that they are drawn in front of others in the same planes. An element is
/// a vertex.
struct LiftCaps {
  Float3* positions;
  const MeshSize* size;
  CutPlanes cuts;
  float distance;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex < size->vertices) positions[vertex] = cuts.lifted(positions[vertex], distance);
  }
};

/// Gives the code 1 to the vertices of caps, and 0 to the rest. An element is a vertex.
struct MarkCaps {
  const Float3* positions;
  const MeshSize* size;
  CutPlanes cuts;
  uint32_t* codes;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex < size->vertices) codes[vertex] = cuts.holds(positions[vertex]) ? 1 : 0;
  }
};

}  // namespace isolens::kernels
