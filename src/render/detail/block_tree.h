#pragma once

#include <array>
#include <map>

#include "render/detail/block.h"

namespace isolens {

/// The blocks that a picture draws one frame from. The root covers all of it, and each octant of a block
/// either has a finer block or is a leaf, which is drawn from the block itself.
class BlockTree {
 public:
  using Blocks = std::map<BlockId, std::shared_ptr<const BlockSummary>>;

  struct Node {
    BlockId id;
    std::shared_ptr<const BlockSummary> summary;
    /// Its upper octants start at this voxel of its level. That is its end, along an axis with no upper half.
    glm::ivec3 middle{0};
    /// These are places in `nodes`, or zero for a leaf.
    std::array<int, 8> children{};
    std::array<ValueSpan, 8> spans;

    /// It counts the node's own voxels, and is empty for an octant that is not there.
    IndexBox octant_box(int octant) const;
    int octant_at(const glm::ivec3& voxel) const;
    bool has_leaves() const;
  };

  /// `blocks` holds the root, and the parent of every other.
  BlockTree(VoxelRecipe recipe, Blocks blocks);

  static BlockId root_of(const Pyramid& pyramid) { return {static_cast<int>(pyramid.levels.size()) - 1}; }
  static BlockId parent_of(const Pyramid& pyramid, const BlockId& id);

  const VoxelRecipe& recipe() const { return recipe_; }
  const Pyramid& pyramid() const { return recipe_.volume->pyramid(); }
  const Blocks& blocks() const { return blocks_; }
  /// The root comes first.
  const std::vector<Node>& nodes() const { return nodes_; }
  glm::ivec3 shift_of(const Node& node) const { return pyramid().levels[node.id.level].shift; }
  /// Returns the block that would refine an octant.
  BlockId child_of(const Node& node, int octant) const;
  /// Takes voxels of a node's level to the finest that they cover.
  IndexBox in_finest(const Node& node, const IndexBox& box) const;
  /// Returns the finest node that holds one of the finest voxels, of those from `least_level` up.
  const Node& node_at(const glm::ivec3& voxel, int least_level = 0) const;

 private:
  VoxelRecipe recipe_;
  Blocks blocks_;
  std::vector<Node> nodes_;
};

}  // namespace isolens
