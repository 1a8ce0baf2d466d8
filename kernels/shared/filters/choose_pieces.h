// Jobs that choose among a mesh's pieces, by their size or by their distance from a point.
#pragma once

#include "kernels/shared/filters/pieces.h"

namespace isolens::kernels {

/// Finds the piece with the greatest area. An element is a vertex. It runs twice: for ChosenPieces::best, and
/// then for ChosenPieces::around.
struct FindLargest {
  PieceWork work;
  bool seeks_around = false;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    const auto root = static_cast<uint32_t>(vertex);
    if (vertex >= work.size->vertices || work.roots[root] != root || !work.is_large(root) ||
        work.pieces[root].is_removed)
      return;
    const Piece& piece = work.pieces[root];
    const uint32_t score = bits_of(static_cast<float>(piece.area));
    if (!seeks_around) {
      work.chosen->best.offer(score, root);
      return;
    }
    const Piece& best = work.pieces[work.chosen->best.root()];
    if (best.is_cavity() && !piece.is_cavity() && piece.surrounds(best))
      work.chosen->around.offer(score, root);
  }
};

/// The distance is measured from the origin.
ISOLENS_SHARED float squared_distance_to_triangle(const Float3& a, const Float3& b, const Float3& c) {
  const Float3 normal = cross(b - a, c - a);
  const auto is_within = [&](const Float3& from, const Float3& to) {
    return dot(cross(from, to - from), normal) > 0;
  };
  // A face with a smaller squared normal is a line or a point, and only its edges count.
  constexpr float least_squared_normal = 1e-20F;
  if (is_within(a, b) && is_within(b, c) && is_within(c, a) && dot(normal, normal) > least_squared_normal)
    return dot(a, normal) * dot(a, normal) / dot(normal, normal);
  const auto to_edge = [](const Float3& from, const Float3& to) {
    const Float3 edge = to - from;
    const Float3 nearest = from + edge * clamped(-dot(from, edge) / dot(edge, edge), 0.0F, 1.0F);
    return dot(nearest, nearest);
  };
  return smallest(Float3{to_edge(a, b), to_edge(b, c), to_edge(c, a)});
}

/// Finds the piece that is nearest to a point. An element is a run of faces.
struct FindNearest {
  PieceWork work;
  /// The point is in voxel coordinates.
  Float3 point;
  /// No cell of the grid has a longer side. It is 1 unless the grid is stretched.
  float longest_step;

  ISOLENS_SHARED void operator()(size_t run) const {
    // No face is wider, since it lies in one cell.
    const float widest = 3 * longest_step;
    // The bound grows by this factor, so that rounding never skips the nearest face.
    constexpr float rounding_margin = 1.01F;
    const size_t end = smaller<size_t>((run + 1) * faces_per_run, work.size->faces);
    // The bound is NaN until there is a best piece. Faces that cannot beat it are skipped, which leaves the
    // result the same.
    const float bound =
        sqrtf(float_from_bits(~static_cast<uint32_t>(load_shared(work.chosen->best.key) >> 32))) *
            rounding_margin +
        widest;
    const auto corner = [&](uint32_t vertex) { return work.axes * (work.mesh.positions[vertex] - point); };
    SharedSum best = 0;
    for (size_t index = run * faces_per_run; index < end; ++index) {
      const Face face = work.mesh.faces[index];
      const Float3 a = corner(face.x);
      if (dot(a, a) > bound * bound || !work.is_large(work.roots[face.x])) continue;
      const float distance = squared_distance_to_triangle(a, corner(face.y), corner(face.z));
      best = larger(best, SharedSum{~bits_of(distance)} << 32 | ~work.roots[face.x]);
    }
    raise_shared(work.chosen->best.key, best);
  }
};

/// Notes the choice of FindLargest or FindNearest in its piece. It has one element.
struct MarkChosen {
  PieceWork work;
  /// If it is above zero, the nearest piece is removed instead, provided that it is this near to the point.
  float removes_within = 0;

  ISOLENS_SHARED void operator()(size_t /*element*/) const {
    if (work.chosen->best.key == 0) return;
    Piece& piece = work.pieces[work.chosen->root()];
    if (removes_within == 0) {
      piece.is_chosen = true;
    } else if (float_from_bits(~static_cast<uint32_t>(work.chosen->best.key >> 32)) <=
               removes_within * removes_within) {
      piece.is_removed = true;
    }
  }
};

}  // namespace isolens::kernels
