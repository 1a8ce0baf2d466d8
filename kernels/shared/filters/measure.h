// Jobs that measure a mesh, in a fixed order.
#pragma once

#include "kernels/shared/filters/pieces.h"

namespace isolens::kernels {

struct MeshSums {
  double twice_area = 0;
  /// This is six times the volume, in voxels.
  double six_volumes = 0;
  SharedSum imbalance = 0;
  uint64_t pieces = 0;

  ISOLENS_SHARED void add(const MeshSums& other) {
    twice_area += other.twice_area;
    six_volumes += other.six_volumes;
    imbalance += other.imbalance;
    pieces += other.pieces;
  }
};

/// A face belongs to a cap if a corner of its cell is absent. No face lies in a side of its cell, so the cell
/// is where its edges start. The extraction's voxel 0 is the edges' `first_voxel`.
ISOLENS_SHARED bool is_cap_face(const Extraction& extraction, const EdgeId* edges, const Face& face,
                                Int3 first_voxel = {}) {
  const Int3 a = edges[face.x].voxel;
  const Int3 b = edges[face.y].voxel;
  const Int3 c = edges[face.z].voxel;
  const Int3 cell =
      Int3{smallest(Int3{a.x, b.x, c.x}), smallest(Int3{a.y, b.y, c.y}), smallest(Int3{a.z, b.z, c.z})} -
      first_voxel;
  // With no clip plane, the first and the last corner tell for all.
  for (int corner = 0; corner < 8; corner += extraction.has_clip ? 1 : 7) {
    if (!extraction.is_present(cell + corner_step(corner))) return true;
  }
  return false;
}

/// It runs after JoinPieces. An element is a run of faces, and one of as many vertices.
struct MeasureRuns {
  PieceWork work;
  /// Takes a face's normal in voxels to its normal in the world, length and all.
  Matrix3<double> cofactors;
  /// Tells caps from the surface, when the mesh has edge ids. Its voxel 0 is their `first_voxel`.
  Extraction extraction;
  Int3 first_voxel;
  MeshSums* sums;

  ISOLENS_SHARED bool is_cap(const Face& face) const {
    return work.mesh.edge_ids != nullptr && is_cap_face(extraction, work.mesh.edge_ids, face, first_voxel);
  }

  ISOLENS_SHARED void operator()(size_t run) const {
    const auto position = [&](uint32_t vertex) { return convert<double>(work.mesh.positions[vertex]); };
    MeshSums total;
    for (size_t index = run * faces_per_run; index < (run + 1) * faces_per_run; ++index) {
      if (index < work.size->vertices && work.roots[index] == index) ++total.pieces;
      if (index >= work.size->faces) continue;
      const Face face = work.mesh.faces[index];
      const Double3 a = position(face.x);
      const Double3 normal = cross(position(face.y) - a, position(face.z) - a);
      const Double3 in_world = cofactors * normal;
      if (!is_cap(face)) total.twice_area += sqrt(dot(in_world, in_world));
      total.six_volumes += dot(a - position(0), normal);
      total.imbalance += edge_imbalance(face);
    }
    sums[run] = total;
  }
};

/// An element adds up `per_element` of the sums, or what is left of them.
struct AddSums {
  static constexpr size_t per_element = 64;

  const MeshSums* from;
  size_t count;
  MeshSums* to;

  ISOLENS_SHARED void operator()(size_t element) const {
    MeshSums total;
    const size_t end = (element + 1) * per_element;
    for (size_t index = element * per_element; index < end && index < count; ++index) total.add(from[index]);
    to[element] = total;
  }
};

}  // namespace isolens::kernels
