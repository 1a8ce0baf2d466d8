// Turns the hits in one row of a tile into what the caller asked for.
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
  /// The layer's fragments wait here until they are merged.
  Fragment fragments[tile_side];

  ISOLENS_SHARED Hit hit(int column) const { return {depths[column], primitives[column]}; }
};

/// Resolves the `count` samples from `first` on. Layers beyond those given are empty.
void resolve_row(const Screen& screen, const Resolver& resolver, const Sample& first, int count,
                 std::span<RowLayer> layers);

}  // namespace isolens::kernels::cpu
