// From the hits in one row of a tile to what the caller asked for.
#pragma once

#include <span>
#include <variant>

#include "kernels/shared/raster/resolve.h"

namespace isolens::kernels::cpu {

using Resolver = std::variant<ArrayWriter, FragmentMerger>;

/// One layer of the row.
struct RowLayer {
  alignas(64) float depths[tile_side];
  alignas(64) uint32_t primitives[tile_side];
  /// Scratch.
  Fragment fragments[tile_side];

  ISOLENS_SHARED Hit hit(int column) const { return {depths[column], primitives[column]}; }
};

/// For the `count` samples from `first` on. Layers beyond those given are empty.
void resolve_row(const Screen& screen, const Resolver& resolver, const Sample& first, int count,
                 std::span<RowLayer> layers);

}  // namespace isolens::kernels::cpu
