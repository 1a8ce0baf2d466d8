// Jobs that find a mesh's connected pieces, and measure them. A piece is named by its least vertex, and
// its sums are of integers, so no result depends on the order of the threads.
#pragma once

#include "kernels/shared/cubes/edge_vertex.h"
#include "kernels/shared/maths/atomics.h"

namespace isolens::kernels {

/// How many faces an element takes in the jobs that sum over them.
inline constexpr uint32_t faces_per_run = 32;

/// Tells closed meshes from open ones. Summed over faces, it is zero when each edge is walked as often one
/// way as the other, and otherwise only by a chance of about 2^-60.
ISOLENS_SHARED SharedSum edge_imbalance(const Face& face) {
  const auto hash = [](SharedSum number) {
    number = (number + 1) * 0x9e3779b97f4a7c15ULL;
    number = (number ^ number >> 29) * 0x9e3779b97f4a7c15ULL;
    return number ^ number >> 32;
  };
  const auto turned = [](SharedSum number) { return number << 27 | number >> 37; };
  const SharedSum a = hash(face.x);
  const SharedSum b = hash(face.y);
  const SharedSum c = hash(face.z);
  return turned(a) * (c - b) + turned(b) * (a - c) + turned(c) * (b - a);
}

/// These convert a float to an integer that sorts as it does, and back.
ISOLENS_SHARED int order_of(float value) {
  const auto bits = static_cast<int>(bits_of(value));
  return bits < 0 ? bits ^ INT_MAX : bits;
}
ISOLENS_SHARED float float_of_order(int order) {
  return float_from_bits(static_cast<uint32_t>(order < 0 ? order ^ INT_MAX : order));
}

struct Piece {
  static constexpr uint32_t none = UINT32_MAX;

  /// Both are in fixed point. The volume is signed, and means something only when the piece is closed.
  SharedSum area = 0, volume = 0;
  SharedSum imbalance = 0;
  /// These hold the `order_of` its greatest coordinates, and of the negatives of its least ones.
  Int3 high{INT_MIN, INT_MIN, INT_MIN}, low{INT_MIN, INT_MIN, INT_MIN};

  /// nested_pieces.h explains these two. The crossing has its x in the high half, and its vertex in the low.
  SharedSum last_crossing = 0;
  uint32_t next = none;
  /// It was chosen to stay, or to go, or it lies within what was filled or removed.
  bool is_chosen = false, is_removed = false, is_buried = false;

  /// A cavity is closed, and faces inward.
  ISOLENS_SHARED bool is_cavity() const { return imbalance == 0 && static_cast<int64_t>(volume) < 0; }
  ISOLENS_SHARED float span() const {
    const auto side = [](int to, int from) { return float_of_order(to) + float_of_order(from); };
    return largest(Float3{side(high.x, low.x), side(high.y, low.y), side(high.z, low.z)});
  }
  ISOLENS_SHARED bool surrounds(const Piece& other) const {
    const auto reaches = [](Int3 a, Int3 b) { return a.x >= b.x && a.y >= b.y && a.z >= b.z; };
    return reaches(high, other.high) && reaches(low, other.low);
  }
};

/// Holds the piece with the greatest score so far, and the first among equals. A key of zero means none.
struct BestPiece {
  SharedSum key;

  ISOLENS_SHARED void offer(uint32_t score, uint32_t root) {
    raise_shared(key, SharedSum{score} << 32 | ~root);
  }
  ISOLENS_SHARED uint32_t root() const { return ~static_cast<uint32_t>(key); }
};

struct ChosenPieces {
  BestPiece best;
  /// When `best` is a cavity, this is the largest solid piece around it, which takes its place.
  BestPiece around;

  ISOLENS_SHARED uint32_t root() const { return around.key != 0 ? around.root() : best.root(); }
};

// These are the verdicts on a piece, of which the greatest holds. One that is all caps gets none, and stays.
inline constexpr uint32_t dropped_piece = 1;
inline constexpr uint32_t chosen_piece = 2;

/// What the jobs share. They may be given more elements than the mesh has.
struct PieceWork {
  MeshOutput mesh;
  MeshSize* size;
  /// Each vertex links to an earlier one of its piece, or to itself. After FindRoots it links to the piece's
  /// first.
  uint32_t* roots;
  /// A piece is stored at the index of its root. This is null when pieces are only counted.
  Piece* pieces = nullptr;
  ChosenPieces* chosen = nullptr;
  /// It takes voxels to a multiple of the world's units in which no step along an axis is longer than one.
  Matrix3<float> axes;
  /// This is in the units that `axes` gives.
  float min_span = 0;
  bool keeps_only_chosen = false;
  /// If they are given, these decide alone. A piece's verdict is at the index of its root.
  uint32_t* verdicts = nullptr;

  ISOLENS_SHARED bool is_large(uint32_t root) const { return pieces[root].span() >= min_span; }
  ISOLENS_SHARED bool is_kept(uint32_t vertex) const {
    if (verdicts != nullptr) return verdicts[roots[vertex]] != dropped_piece;
    const Piece& piece = pieces[roots[vertex]];
    if (piece.is_removed || piece.is_buried) return false;
    return keeps_only_chosen ? piece.is_chosen : is_large(roots[vertex]);
  }
};

/// An element is a vertex.
struct StartPieces {
  PieceWork work;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex < work.size->vertices) work.roots[vertex] = static_cast<uint32_t>(vertex);
  }
};

/// Links each vertex to any earlier neighbour, which joins most of a piece with no search and no contest. An
/// element is a face.
struct LinkNeighbours {
  PieceWork work;

  ISOLENS_SHARED void operator()(size_t index) const {
    if (index >= work.size->faces) return;
    const Face face = work.mesh.faces[index];
    const uint32_t first = smallest(face);
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = component(face, corner);
      if (vertex != first) store_shared(work.roots[vertex], first);
    }
  }
};

/// Union-find without locks. An element is a face.
struct JoinPieces {
  PieceWork work;

  /// Halves the path as it goes. Only a root's link is ever replaced by anything but an ancestor.
  ISOLENS_SHARED uint32_t find(uint32_t vertex) const {
    uint32_t parent = load_shared(work.roots[vertex]);
    while (parent != vertex) {
      const uint32_t above = load_shared(work.roots[parent]);
      if (above == parent) break;
      store_shared(work.roots[vertex], above);
      vertex = above;
      parent = load_shared(work.roots[vertex]);
    }
    return parent;
  }

  ISOLENS_SHARED uint32_t join(uint32_t a, uint32_t b) const {
    while (a != b) {
      const uint32_t high = larger(a, b);
      a = smaller(a, b);
      const uint32_t held = replace_shared(work.roots[high], high, a);
      b = held == high ? a : find(held);
    }
    return a;
  }

  ISOLENS_SHARED void operator()(size_t index) const {
    if (index >= work.size->faces) return;
    const Face face = work.mesh.faces[index];
    // Nearly every face ends here, and so keeps away from the root of the largest piece, which all would
    // read.
    const Face parents{load_shared(work.roots[face.x]), load_shared(work.roots[face.y]),
                       load_shared(work.roots[face.z])};
    if (smallest(parents) == largest(parents)) return;
    const uint32_t joined = join(find(parents.x), find(parents.y));
    join(joined, find(parents.z));
  }
};

/// An element is a vertex.
struct FindRoots {
  PieceWork work;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex >= work.size->vertices) return;
    uint32_t root = load_shared(work.roots[vertex]);
    for (uint32_t above = load_shared(work.roots[root]); above != root; above = load_shared(work.roots[root]))
      root = above;
    store_shared(work.roots[vertex], root);
    if (root == vertex && work.pieces != nullptr) work.pieces[root] = {};
  }
};

/// An element is a run of vertices, which mostly share a piece, and so share one update of its bounds.
struct BoundPieces {
  static constexpr uint32_t vertices_per_run = 8;

  PieceWork work;

  ISOLENS_SHARED void operator()(size_t run) const {
    const size_t end = smaller<size_t>((run + 1) * vertices_per_run, work.size->vertices);
    for (size_t vertex = run * vertices_per_run; vertex < end;) {
      const uint32_t root = work.roots[vertex];
      Float3 high = work.axes * work.mesh.positions[vertex];
      Float3 low = high;
      for (++vertex; vertex < end && work.roots[vertex] == root; ++vertex) {
        const Float3 at = work.axes * work.mesh.positions[vertex];
        high = {larger(at.x, high.x), larger(at.y, high.y), larger(at.z, high.z)};
        low = {smaller(at.x, low.x), smaller(at.y, low.y), smaller(at.z, low.z)};
      }
      raise(work.pieces[root].high, high);
      raise(work.pieces[root].low, low * -1.0F);
    }
  }

  ISOLENS_SHARED static void raise(Int3& bound, const Float3& to) {
    // Adding zero clears the sign of -0, so that the order of the vertices does not matter.
    raise_shared(bound.x, order_of(to.x + 0.0F));
    raise_shared(bound.y, order_of(to.y + 0.0F));
    raise_shared(bound.z, order_of(to.z + 0.0F));
  }
};

/// An element is a run of faces, which likewise share one update of their piece's sums.
struct SumPieces {
  PieceWork work;

  struct Sums {
    float area = 0, volume = 0;
    SharedSum imbalance = 0;

    ISOLENS_SHARED void add_to(Piece& piece) const {
      // These fixed-point units resolve a small part of a voxel, and leave room for the largest mesh.
      constexpr float area_units = 0x1p28F;
      constexpr float volume_units = 0x1p20F;
      accumulate(piece.area, static_cast<SharedSum>(static_cast<int64_t>(area * area_units)));
      accumulate(piece.volume, static_cast<SharedSum>(static_cast<int64_t>(volume * volume_units)));
      accumulate(piece.imbalance, imbalance);
    }
  };

  ISOLENS_SHARED void operator()(size_t run) const {
    const size_t end = smaller<size_t>((run + 1) * faces_per_run, work.size->faces);
    for (size_t index = run * faces_per_run; index < end;) {
      const uint32_t root = work.roots[work.mesh.faces[index].x];
      const Float3 apex = work.axes * work.mesh.positions[root];
      Sums sums;
      for (; index < end && work.roots[work.mesh.faces[index].x] == root; ++index) {
        const Face face = work.mesh.faces[index];
        const Float3 a = work.axes * work.mesh.positions[face.x];
        const Float3 b = work.axes * work.mesh.positions[face.y];
        const Float3 c = work.axes * work.mesh.positions[face.z];
        const Float3 normal = cross(b - a, c - a);
        sums.area += sqrtf(dot(normal, normal));
        sums.volume += dot(a - apex, normal);
        sums.imbalance += edge_imbalance(face);
      }
      sums.add_to(work.pieces[root]);
    }
  }
};

}  // namespace isolens::kernels
