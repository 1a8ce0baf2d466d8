// Counts what a rim takes out of a surface, with no mesh. Only a thin layer of cells lies beyond its plane.
#pragma once

#include "kernels/shared/filters/edit_vertex.h"

namespace isolens::kernels {

/// An element is one slice of a brick.
struct CountBeyondRim {
  Extraction extraction;
  const BrickRange* ranges;
  const CellTable* table;
  LinearForm plane;
  SharedSum* vertices;
  SharedSum* faces;

  /// Rounding is monotonic, so the lowest corner of a box bounds every vertex within it.
  ISOLENS_SHARED bool is_all_kept(Int3 first, Int3 size) const {
    const Int3 to_lowest{plane.slope.x < 0 ? size.x : 0, plane.slope.y < 0 ? size.y : 0,
                         plane.slope.z < 0 ? size.z : 0};
    return plane(extraction.position(first + to_lowest)) > 0;
  }

  ISOLENS_SHARED bool is_beyond(const EdgeId& edge) const {
    return !(plane(vertex_without_caps(extraction, edge).position) > 0);
  }

  ISOLENS_SHARED int lost_faces(Int3 cell) const {
    const CellTriangles& triangles = table->cases[case_without_caps(extraction, cell)];
    int lost = 0;
    for (uint32_t triangle = 0; triangle < triangles.count; ++triangle) {
      int corner = 0;
      while (corner < 3 && is_beyond(edge_at(cell, edge_of_corner(triangles.triangles[triangle], corner))))
        ++corner;
      lost += corner == 3 ? 1 : 0;
    }
    return lost;
  }

  ISOLENS_SHARED bool loses_vertex(const EdgeId& edge) const {
    const Int3 upper = edge.voxel + along(edge.axis, 1);
    if (!extraction.is_present(upper) ||
        is_enclosed_at(extraction, edge.voxel) == is_enclosed_at(extraction, upper))
      return false;
    const Float3 position = vertex_without_caps(extraction, edge).position;
    if (plane(position) > 0) return false;
    const RimAnchor anchor(extraction, *table, plane, edge, position);
    return anchor.has_faces() && !anchor.is_found();
  }

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto brick = static_cast<uint32_t>(element / brick_side);
    if (!may_hold_surface(extraction, brick, ranges[brick])) return;
    const Int3 first = extraction.grid.origin(brick) + Int3{0, 0, static_cast<int>(element % brick_side)};
    if (is_all_kept(first, {brick_length, brick_side, 1})) return;
    SharedSum own_vertices = 0;
    SharedSum own_faces = 0;
    for (int place = 0; place < brick_length * brick_side; ++place) {
      const Int3 voxel = first + Int3{place % brick_length, place / brick_length, 0};
      if (is_all_kept(voxel, {1, 1, 1}) || !extraction.is_present(voxel)) continue;
      own_faces += lost_faces(voxel);
      for (int axis = 0; axis < 3; ++axis) own_vertices += loses_vertex({voxel, axis}) ? 1 : 0;
    }
    accumulate(*vertices, own_vertices);
    accumulate(*faces, own_faces);
  }
};

}  // namespace isolens::kernels
