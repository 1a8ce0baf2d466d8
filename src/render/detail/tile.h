// A tile is a block of a tree with a margin from its neighbours. kernels/shared/tiles/tile_frame.h says why.
#pragma once

#include <array>

#include "kernels/shared/tiles/tile_frame.h"
#include "render/detail/block_cache.h"
#include "render/detail/block_tree.h"

namespace isolens {

class Tile {
 public:
  static constexpr int zone_count = 64;

  /// Tiles with equal keys have equal voxels.
  struct Key {
    VoxelRecipe recipe;
    BlockId id;
    std::array<int, zone_count> zone_levels{};

    auto operator<=>(const Key&) const = default;
  };

  /// It refers to the tree.
  Tile(const BlockTree& tree, const BlockTree::Node& node);

  Key key() const;
  /// It counts the voxels of the tile's level, and reaches beyond the volume at its borders.
  const IndexBox& box() const { return box_; }
  /// Takes the tile's own indices to those of the finest grid, but for the seams.
  glm::dmat4 to_finest() const;
  /// Covers the voxels that it draws, and those of their seams.
  ValueSpan span() const;
  /// `kept` is the crop, in the finest voxels.
  kernels::TileFrame frame(const IndexBox& kept) const;
  /// On the host, the voxels come out of `memory`, so that they count against its limit.
  std::shared_ptr<const Volume> assemble(BlockCache& blocks, const std::shared_ptr<kernels::Memory>& memory,
                                         const Progress& progress) const;

 private:
  struct Zone {
    IndexBox box;
    /// It gives the zone's voxels, and is of the tile's level or a coarser one.
    const BlockTree::Node* source = nullptr;
    /// A finer tile draws this zone.
    bool is_refined = false;
  };

  const Zone& zone_at(const glm::ivec3& place) const { return zones_[(place.z * 4 + place.y) * 4 + place.x]; }
  bool owns_class(const glm::ivec3& cell_class) const;

  const BlockTree& tree_;
  const BlockTree::Node& node_;
  IndexBox box_;
  std::array<Zone, zone_count> zones_;
};

}  // namespace isolens
