// A picture reads a large volume in blocks, each of one level of its pyramid.
#pragma once

#include <cmath>
#include <memory>
#include <tuple>
#include <vector>

#include "render/voxels/prepared_voxels.h"
#include "volume/large/pyramid.h"

namespace isolens {

struct BlockId {
  int level = 0;
  glm::ivec3 index{0};

  bool operator==(const BlockId&) const = default;
  /// The coarsest come first.
  auto operator<=>(const BlockId& other) const {
    return std::tie(other.level, index.z, index.y, index.x) <=>
           std::tie(level, other.index.z, other.index.y, other.index.x);
  }
};

/// Returns the block's voxels, in its own level.
IndexBox box_of_block(const Pyramid& pyramid, const BlockId& id);

/// The values of some voxels, after slope and intercept.
struct ValueSpan {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  bool has_nan = false;

  void add(const ValueSpan& other) {
    *this = {std::min(low, other.low), std::max(high, other.high), has_nan || other.has_nan};
  }
  bool is_constant() const { return low > high || (low == high && !has_nan); }
};

/// Says enough of a block to choose among blocks, and is far smaller than its voxels.
class BlockSummary {
 public:
  BlockSummary(const kernels::Voxels& voxels, const IndexBox& box, int block_side);

  const IndexBox& box() const { return box_; }
  const ValueSpan& span() const { return all_; }
  /// It knows the values of cubic cells of this side.
  int cell_side() const { return cell_side_; }
  /// Covers all cells that the voxels of this level touch.
  ValueSpan span_of(const IndexBox& part) const;

 private:
  IndexBox box_, cell_grid_;
  int cell_side_;
  ValueSpan all_;
  /// A constant block has none.
  std::vector<ValueSpan> cells_;
};

struct Block {
  std::shared_ptr<const BlockSummary> summary;
  /// A constant block has just one voxel.
  SharedBytes bytes;
  size_t size = 0;
};

/// Describes the values that a recipe gives, for a box of one level.
VolumeInfo describe_part(const VoxelRecipe& recipe, int level, const IndexBox& box);

/// Reads blocks of one level together, so that the chunks that they share are decoded once.
std::vector<Block> read_blocks(const VoxelRecipe& recipe, std::span<const BlockId> ids,
                               const Progress& progress);

/// Fills `part` of an array that holds `box`. Each voxel takes the nearest of the block, whose own voxels are
/// 2^`coarser_by` times as long.
void copy_from_block(const Block& block, const glm::ivec3& coarser_by, const IndexBox& part,
                     const IndexBox& box, Volume& array);

}  // namespace isolens
