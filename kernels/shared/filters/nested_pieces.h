// Jobs that find which piece of a mesh lies directly around each closed one, so that cavities can be filled.
//
// A piece's last crossing is its vertex on an x edge that lies furthest along x. The next crossing of that
// row of voxels belongs to the piece around it, or else to one that lies beside it in the same space.
#pragma once

#include "kernels/shared/filters/choose_pieces.h"

namespace isolens::kernels {

struct NestingWork {
  /// Its mesh has edge ids.
  PieceWork work;
  /// Each row of voxels has a list of its crossings, in no order. A link is a vertex plus one, or zero.
  uint32_t* row_heads;
  uint32_t* next_in_row;
  uint32_t rows_per_slice;

  ISOLENS_SHARED uint32_t& head_of(const Int3& voxel) const {
    return row_heads[static_cast<size_t>(voxel.z + 1) * rows_per_slice + voxel.y + 1];
  }
  ISOLENS_SHARED bool is_root(size_t vertex) const {
    return vertex < work.size->vertices && work.roots[vertex] == vertex;
  }
};

/// An element is a vertex.
struct ListCrossings {
  NestingWork all;

  ISOLENS_SHARED void operator()(size_t element) const {
    const auto vertex = static_cast<uint32_t>(element);
    if (element >= all.work.size->vertices || all.work.mesh.edge_ids[vertex].axis != 0) return;
    const Int3 voxel = all.work.mesh.edge_ids[vertex].voxel;
    all.next_in_row[vertex] = exchange_shared(all.head_of(voxel), vertex + 1);
    raise_shared(all.work.pieces[all.work.roots[vertex]].last_crossing,
                 static_cast<SharedSum>(voxel.x + 2) << 32 | vertex);
  }
};

/// An element is a vertex.
struct FindNextPieces {
  NestingWork all;

  ISOLENS_SHARED void operator()(size_t root) const {
    if (!all.is_root(root) || all.work.pieces[root].last_crossing == 0) return;
    Piece& piece = all.work.pieces[root];
    const Int3 last = all.work.mesh.edge_ids[static_cast<uint32_t>(piece.last_crossing)].voxel;
    int nearest = INT_MAX;
    for (uint32_t link = all.head_of(last); link != 0; link = all.next_in_row[link - 1]) {
      const int x = all.work.mesh.edge_ids[link - 1].voxel.x;
      if (x <= last.x || x >= nearest) continue;
      nearest = x;
      piece.next = all.work.roots[link - 1];
    }
  }
};

/// Drops the cavities of the pieces that were removed. To fill, it drops all cavities and what lies in them.
/// An element is a vertex.
struct DropNestedPieces {
  NestingWork all;
  bool fills_cavities;

  ISOLENS_SHARED void operator()(size_t root) const {
    if (!all.is_root(root) || all.work.pieces[root].imbalance != 0) return;
    Piece* const pieces = all.work.pieces;
    const bool is_cavity = pieces[root].is_cavity();
    // An open piece encloses nothing for certain, so the search ends at one.
    uint32_t around = pieces[root].next;
    while (around != Piece::none && pieces[around].imbalance == 0 && pieces[around].is_cavity() == is_cavity)
      around = pieces[around].next;
    const bool has_around = around != Piece::none;
    pieces[root].is_buried = is_cavity ? fills_cavities || (has_around && pieces[around].is_removed)
                                       : fills_cavities && has_around && pieces[around].is_cavity();
  }
};

}  // namespace isolens::kernels
