// One thread's share of rasterizing, compiled for each instruction set and chosen at run time.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "kernels/shared/resolve.h"

namespace isolens::kernels::cpu {

/// Squares of `tile_side` pixels over a viewport's rectangle, row by row.
struct TileGrid {
  PixelRect rect;

  int columns() const { return (rect.width() + tile_side - 1) / tile_side; }
  int count() const { return columns() * ((rect.height() + tile_side - 1) / tile_side); }
  PixelRect tile(int index) const {
    const int left = rect.left + index % columns() * tile_side;
    const int top = rect.top + index / columns() * tile_side;
    return rect.overlap({left, top, left + tile_side, top + tile_side});
  }
};

/// For each tile, the primitives from one run of ids that may touch it, in ascending order.
using Bins = std::vector<std::vector<uint32_t>>;

struct LookUpProjected {
  const ScreenVertex* projected;

  ISOLENS_SHARED ScreenTriangle operator()(const Screen& /*screen*/, const Face& face) const {
    return {projected[face.x], projected[face.y], projected[face.z]};
  }
};

using Resolver = std::variant<ArrayWriter, FragmentMerger>;

void project_vertices(const Screen& screen, size_t first, size_t end, ScreenVertex* projected);

void bin_primitives(const Screen& screen, const ScreenVertex* projected, uint32_t first, uint32_t end,
                    Bins& bins);

/// `runs` are in ascending order of ids.
void draw_tile(const Screen& screen, const ScreenVertex* projected, std::span<const Bins> runs, int tile,
               const Resolver& resolver);

}  // namespace isolens::kernels::cpu
