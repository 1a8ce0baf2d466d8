// Jobs that take the unwanted pieces out of a mesh, or what lies beyond its rim, and leave the rest in its
// order.
#pragma once

#include "kernels/shared/filters/pieces.h"
#include "kernels/shared/filters/rim.h"
#include "kernels/shared/maths/lanes.h"

namespace isolens::kernels {

/// Has a bit for each of 32 vertices or faces, which is set for those that are kept.
struct KeptWord {
  uint32_t bits;
  /// This counts the items that the earlier words of its group keep.
  uint32_t before;
};

/// Vertices and faces are numbered together, the faces from `first_face`, which is a multiple of 32.
struct Compaction {
  PieceWork work;
  size_t first_face;
  KeptWord* words;
  /// This holds how many items each group of words keeps, and after ScanGroups how many the earlier groups
  /// do.
  uint32_t* groups;
  uint32_t words_per_group, group_count;
  /// These arrays have room for what is kept.
  MeshOutput kept;
  /// If it has anchors, they decide in place of the pieces.
  RimWork rim;

  ISOLENS_SHARED bool keeps_vertex(uint32_t vertex) const {
    return rim.anchors != nullptr ? rim.keeps_vertex(vertex) : work.is_kept(vertex);
  }
  ISOLENS_SHARED bool keeps_face(const Face& face) const {
    return rim.anchors != nullptr ? rim.keeps_face(face) : work.is_kept(face.x);
  }
  /// Sets the bits of one word.
  template <class KeepsVertex, class KeepsFace>
  ISOLENS_SHARED void mark(size_t word, KeepsVertex keeps_this_vertex, KeepsFace keeps_this_face) const {
    const bool has_faces = word * 32 >= first_face;
    const size_t first = word * 32 - (has_faces ? first_face : 0);
    const size_t end = smaller<size_t>(first + 32, has_faces ? work.size->faces : work.size->vertices);
    uint32_t bits = 0;
    for (size_t index = first; index < end; ++index) {
      if (has_faces ? keeps_this_face(work.mesh.faces[index]) : keeps_this_vertex(index))
        bits |= 1U << (index - first);
    }
    words[word].bits = bits;
  }
  ISOLENS_SHARED bool is_kept(size_t item) const { return (words[item / 32].bits >> item % 32 & 1) != 0; }
  /// How many items before this one are kept.
  ISOLENS_SHARED uint32_t rank(size_t item) const {
    const auto word = static_cast<uint32_t>(item / 32);
    return groups[word / words_per_group] + words[word].before +
           count_bits(words[word].bits & ((1U << item % 32) - 1));
  }
};

/// An element is a word.
struct MarkKept {
  Compaction all;

  ISOLENS_SHARED void operator()(size_t word) const {
    all.mark(
        word, [&](size_t vertex) { return all.keeps_vertex(static_cast<uint32_t>(vertex)); },
        [&](const Face& face) { return all.keeps_face(face); });
  }
};

/// An element is a group.
struct ScanWords {
  static constexpr bool uses_lanes = true;

  Compaction all;

  ISOLENS_SHARED void operator()(size_t group) const {
    KeptWord* const words = all.words + group * all.words_per_group;
    const uint32_t total = scan_by_lanes(
        all.words_per_group,
        [&](uint32_t word) { return static_cast<uint32_t>(count_bits(words[word].bits)); },
        [&](uint32_t word, uint32_t before) { words[word].before = before; });
    if (is_first_lane()) all.groups[group] = total;
  }
};

/// It has one element.
struct ScanGroups {
  Compaction all;

  ISOLENS_SHARED void operator()(size_t /*element*/) const {
    uint32_t total = 0;
    for (uint32_t group = 0; group < all.group_count; ++group) {
      const uint32_t own = all.groups[group];
      all.groups[group] = total;
      total += own;
    }
    const uint32_t vertices = all.rank(all.first_face);
    *all.work.size = {vertices, total - vertices};
  }
};

ISOLENS_SHARED void copy_vertex(const MeshOutput& from, size_t source, const MeshOutput& to, size_t target) {
  to.positions[target] = from.positions[source];
  to.normals[target] = from.normals[source];
  if (from.edge_ids != nullptr) to.edge_ids[target] = from.edge_ids[source];
  if (from.codes != nullptr) to.codes[target] = from.codes[source];
}

/// An element is a vertex or a face.
struct GatherKept {
  Compaction all;

  ISOLENS_SHARED void operator()(size_t item) const {
    if (!all.is_kept(item)) return;
    if (item < all.first_face) {
      copy_vertex(all.work.mesh, item, all.kept, all.rank(item));
      return;
    }
    const Face face = all.work.mesh.faces[item - all.first_face];
    all.kept.faces[all.rank(item) - all.work.size->vertices] = {all.rank(face.x), all.rank(face.y),
                                                                all.rank(face.z)};
  }
};

/// Copies what GatherKept gathered back into the mesh. An element is a vertex and a face.
struct ReturnKept {
  Compaction all;

  ISOLENS_SHARED void operator()(size_t index) const {
    if (index < all.work.size->vertices) copy_vertex(all.kept, index, all.work.mesh, index);
    if (index < all.work.size->faces) all.work.mesh.faces[index] = all.kept.faces[index];
  }
};

}  // namespace isolens::kernels
