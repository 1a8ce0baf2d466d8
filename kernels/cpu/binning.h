// Sorting primitives into tiles, compiled for each instruction set and chosen at run time.
#pragma once

#include <span>
#include <vector>

#include "kernels/shared/raster/screen.h"

namespace isolens::kernels::cpu {

/// All that binning needs of a vertex.
struct alignas(8) BinnedVertex {
  static constexpr uint32_t cannot_snap = 0xffffffffU;
  static constexpr int bias = 1 << 15;

  /// It packs the first column and the first row whose centres are not before the vertex, each plus `bias`.
  uint32_t pixel;
  /// It is never negative. No fragment of a face is nearer than the least of its three.
  float nearest;
};

/// Those of 32 consecutive primitives that may touch one tile. It can be found hidden as a whole.
struct Group {
  static constexpr int size = 32;

  uint32_t first;
  uint32_t mask;
  /// No fragment of theirs is nearer.
  float nearest;
  /// Their bounds are counted from the tile's corner.
  uint8_t left, top, right, bottom;
};

/// For each tile, the groups from one run of primitives.
using Bins = std::vector<std::vector<Group>>;

struct TiledGroup {
  int tile;
  Group group;
};

/// Sorts a tile's groups by depth, to within a small share of their range.
std::vector<Group> front_to_back(std::span<const Bins> runs, size_t tile);
/// Empties bins for the next frame, and gives them one for each tile.
void reset_bins(Bins& bins, const TileGrid& tiles);

/// `area` must lie within the tile.
ISOLENS_SHARED Group group_within(const PixelRect& tile, const PixelRect& area, uint32_t first, uint32_t mask,
                                  float nearest) {
  const auto from = [](int pixel, int start) { return static_cast<uint8_t>(pixel - start); };
  return {first,
          mask,
          nearest,
          from(area.left, tile.left),
          from(area.top, tile.top),
          from(area.right, tile.left),
          from(area.bottom, tile.top)};
}

/// The columns and rows of the tiles that hold an area. It must lie within `rect`, and not be empty.
ISOLENS_SHARED PixelRect tiles_of(const PixelRect& area, const PixelRect& rect) {
  const auto tile = [](int pixels) { return static_cast<int>(static_cast<unsigned>(pixels) / tile_side); };
  return {tile(area.left - rect.left), tile(area.top - rect.top), tile(area.right - rect.left - 1) + 1,
          tile(area.bottom - rect.top - 1) + 1};
}

/// Calls `visit` with each tile's index and its pixels, which may reach beyond `rect`.
template <class Visit>
ISOLENS_SHARED void for_each_tile(const PixelRect& rect, const PixelRect& tiles, Visit visit) {
  const int columns = TileGrid{rect}.columns();
  for (int row = tiles.top; row < tiles.bottom; ++row) {
    for (int column = tiles.left; column < tiles.right; ++column) {
      const int left = rect.left + column * tile_side;
      const int top = rect.top + row * tile_side;
      visit(row * columns + column, PixelRect{left, top, left + tile_side, top + tile_side});
    }
  }
}

void place_vertices(const Screen& screen, size_t first, size_t end, BinnedVertex* vertices);
/// Points need no `vertices`.
void bin_primitives(const Screen& screen, const BinnedVertex* vertices, uint32_t first, uint32_t end,
                    Bins& bins);
/// Does the same for a few primitives, which touch few of the tiles.
void list_primitives(const Screen& screen, const BinnedVertex* vertices, uint32_t first, uint32_t end,
                     std::vector<TiledGroup>& list);

}  // namespace isolens::kernels::cpu
