// Carries a choice of pieces from a whole surface over to what the cuts leave of it.
#pragma once

#include "kernels/shared/filters/move_vertices.h"
#include "kernels/shared/filters/pieces.h"

namespace isolens::kernels {

/// Tells whether one vertex comes before another in the canonical order of bricks.h.
ISOLENS_SHARED bool comes_before(const EdgeId& a, const EdgeId& b) {
  const auto brick_of = [](const EdgeId& edge) {
    const Int3 voxel = edge.voxel + Int3{1, 1, 1};
    return Int3{voxel.x / brick_length, voxel.y / brick_side, voxel.z / brick_side};
  };
  const Int3 bricks = brick_of(a) - brick_of(b);
  const Int3 voxels = a.voxel - b.voxel;
  const int differences[]{bricks.z, bricks.y, bricks.x, voxels.z, voxels.y, a.axis - b.axis, voxels.x};
  for (const int difference : differences) {
    if (difference != 0) return difference < 0;
  }
  return false;
}

/// Gives each piece of a cut mesh its verdict. It runs after FindRoots, and an element is a vertex.
struct MatchPieces {
  /// The cut mesh has edge ids.
  PieceWork work;
  CutPlanes cuts;
  /// These are the vertices of the pieces that were chosen from the whole surface.
  const EdgeId* chosen_edges;
  const MeshSize* chosen_size;

  ISOLENS_SHARED bool was_chosen(const EdgeId& edge) const {
    uint32_t first = 0;
    for (uint32_t end = chosen_size->vertices; first < end;) {
      const uint32_t middle = first + (end - first) / 2;
      if (comes_before(chosen_edges[middle], edge)) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first < chosen_size->vertices && !comes_before(edge, chosen_edges[first]);
  }

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex >= work.size->vertices) return;
    uint32_t& verdict = work.verdicts[work.roots[vertex]];
    const bool is_on_cut = cuts.holds(work.mesh.positions[vertex]);
    // The whole surface has no vertex where a cap has one.
    if (load_shared(verdict) == chosen_piece || is_on_cut) return;
    // Each plus makes a copy, since the GPU cannot refer to the host's constants.
    const uint32_t found = was_chosen(work.mesh.edge_ids[vertex]) ? +chosen_piece : +dropped_piece;
    raise_shared(verdict, found);
  }
};

}  // namespace isolens::kernels
