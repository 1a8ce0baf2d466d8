// The edits that a picture makes to a mesh, for bricks that are extracted alone. They give the same bits as
// the jobs in rim.h and move_vertices.h do for a whole mesh.
#pragma once

#include "kernels/shared/cubes/brick_count.h"
#include "kernels/shared/cubes/lone_brick.h"
#include "kernels/shared/filters/move_vertices.h"
#include "kernels/shared/filters/rim.h"

namespace isolens::kernels {

struct VertexEdits {
  CutPlanes cuts;
  /// The surface ends exactly at the clip plane of `cuts`. It cannot have caps then.
  bool has_rim = false;
  /// Caps are raised by this many voxels.
  float cap_lift = 0;
  /// Caps take the material after the batch's own.
  bool marks_caps = false;

  ISOLENS_SHARED bool needs_codes() const { return has_rim || marks_caps; }
  ISOLENS_SHARED bool changes_anything() const { return needs_codes() || cap_lift != 0; }
  /// No vertex moves further along any axis. It slides within a cell, or rises from two planes at once.
  ISOLENS_SHARED float reach() const { return (has_rim ? 1.0F : 0.0F) + 2 * fabsf(cap_lift); }
};

/// Sorts edges as a whole mesh sorts their vertices.
ISOLENS_SHARED uint64_t rank_of_edge(const BrickGrid& grid, const EdgeId& edge) {
  const Int3 place = edge.voxel + Int3{1, 1, 1};
  const int row = place.z % brick_side * brick_side + place.y % brick_side;
  return rank_in_brick(grid.brick_of(edge.voxel), row, edge.axis, place.x % brick_length);
}

// These serve every type of voxel, and are slow. A surface with a rim has no caps.

ISOLENS_RARE bool is_enclosed_at(const Extraction& extraction, const Int3 voxel) {
  return with_stored_type(extraction.type, [&](auto stored) {
    return is_enclosed(extraction, Field<decltype(stored)>(extraction).data[extraction.grid.offset(voxel)]);
  });
}

/// A cell that is left out counts as empty.
ISOLENS_RARE int case_without_caps(const Extraction& extraction, const Int3 cell) {
  if (!with_stored_type(extraction.type,
                        [&](auto stored) { return is_cell_usable<decltype(stored)>(extraction, cell); }))
    return 0;
  int cell_case = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 voxel = cell + corner_step(corner);
    cell_case |= (is_enclosed_at(extraction, voxel) == extraction.encloses_high ? 1 : 0) << corner;
  }
  return cell_case;
}

ISOLENS_RARE Vertex vertex_without_caps(const Extraction& extraction, const EdgeId edge) {
  const Crossing crossing = with_stored_type(
      extraction.type, [&](auto stored) { return rare_level_crossing<decltype(stored)>(extraction, edge); });
  return vertex_at(extraction, edge.voxel, along(edge.axis, 1), crossing);
}

ISOLENS_SHARED EdgeId edge_at(Int3 cell, uint32_t place) {
  return {cell + corner_of_place(place), axis_of_place(place)};
}

/// Finds the neighbour that a vertex beyond the plane slides toward, from the four cells around its edge.
class RimAnchor {
 public:
  ISOLENS_SHARED RimAnchor(const Extraction& extraction, const CellTable& table, const LinearForm& plane,
                           const EdgeId& edge, const Float3& position)
      : extraction_(extraction), plane_(plane), position_(position) {
    for (int around = 0; around < 4; ++around) {
      const Int3 corner = along((edge.axis + 1) % 3, around & 1) + along((edge.axis + 2) % 3, around >> 1);
      const Int3 cell = edge.voxel - corner;
      search_cell(table.cases[case_without_caps(extraction, cell)], cell, edge_place(corner, edge.axis));
    }
  }

  /// An edge that no face uses holds no vertex.
  ISOLENS_SHARED bool has_faces() const { return has_faces_; }
  ISOLENS_SHARED bool is_found() const { return nearness_ != 0; }
  ISOLENS_SHARED const Vertex& vertex() const { return vertex_; }

 private:
  ISOLENS_SHARED void search_cell(const CellTriangles& triangles, Int3 cell, uint32_t own_place) {
    for (int corner = 0; corner < 3 * static_cast<int>(triangles.count); ++corner) {
      const uint32_t triangle = triangles.triangles[corner / 3];
      if (edge_of_corner(triangle, corner % 3) != own_place) continue;
      has_faces_ = true;
      for (int step = 1; step < 3; ++step)
        offer(edge_at(cell, edge_of_corner(triangle, (corner + step) % 3)));
    }
  }

  ISOLENS_SHARED void offer(const EdgeId& edge) {
    const Vertex neighbour = vertex_without_caps(extraction_, edge);
    if (!(plane_(neighbour.position) > 0)) return;
    const uint32_t nearness = nearness_of_slide(plane_, position_, neighbour.position);
    const uint64_t rank = rank_of_edge(extraction_.grid, edge);
    if (nearness < nearness_ || (nearness == nearness_ && rank < rank_)) return;
    nearness_ = nearness;
    rank_ = rank;
    vertex_ = neighbour;
  }

  const Extraction& extraction_;
  const LinearForm& plane_;
  Float3 position_;
  bool has_faces_ = false;
  uint32_t nearness_ = 0;
  uint64_t rank_ = 0;
  Vertex vertex_{};
};

/// Edits one vertex in place. With a rim, its code then says whether it lay on the kept side.
ISOLENS_SHARED void edit_vertex(const Extraction& extraction, const CellTable& table,
                                const VertexEdits& edits, const PartialOutput& output, uint32_t vertex) {
  const MeshOutput& mesh = output.mesh;
  Float3& position = mesh.positions[vertex];
  if (!edits.has_rim) {
    if (edits.cap_lift != 0) position = edits.cuts.lifted(position, edits.cap_lift);
    if (edits.marks_caps) mesh.codes[vertex] = edits.cuts.holds(position) ? 1 : 0;
    return;
  }
  const LinearForm& plane = edits.cuts.clip;
  mesh.codes[vertex] = plane(position) > 0 ? 1 : 0;
  if (mesh.codes[vertex] != 0) return;
  const RimAnchor anchor(extraction, table, plane, mesh.edge_ids[vertex], position);
  if (anchor.is_found()) {
    slide_toward(plane, anchor.vertex(), position, mesh.normals[vertex]);
  } else if (!output.has_faces) {
    // No point is drawn at NaN.
    position.x = NAN;
  }
}

/// A face with no corner on the kept side of the rim loses its area, and so is not drawn.
ISOLENS_SHARED void drop_face_beyond_rim(const MeshOutput& mesh, uint32_t index) {
  const Face face = mesh.faces[index];
  if ((mesh.codes[face.x] | mesh.codes[face.y] | mesh.codes[face.z]) == 0)
    mesh.faces[index] = {face.x, face.x, face.x};
}

}  // namespace isolens::kernels
