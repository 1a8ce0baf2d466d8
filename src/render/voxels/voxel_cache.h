#pragma once

#include <list>
#include <vector>

#include "render/voxels/prepared_voxels.h"

namespace isolens {

/// The voxels that a scene needs, and as many other frames of them as a modest budget allows: the most
/// recently used.
class VoxelCache {
 public:
  explicit VoxelCache(kernels::Backend& backend) : backend_(backend) {}

  /// Lets go of whatever is neither `needed` nor likely to be needed again.
  void keep(std::vector<VoxelRecipe> needed, const std::vector<std::shared_ptr<const Volume>>& volumes);
  /// Queues their making, unless they are at hand.
  std::shared_ptr<const PreparedVoxels> get(const VoxelRecipe& recipe);
  /// The same, if the budget holds several such frames and the memory can be had.
  void load_ahead(const std::vector<VoxelRecipe>& recipes);
  /// Of the recipe's frame. They are valid until the next call.
  const LabelBoxes& label_boxes(const VoxelRecipe& recipe);

  /// Frees what is not needed. False when there was none.
  bool drop_spare() { return trim(0); }
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::shared_ptr<const PreparedVoxels> voxels;
    std::optional<LabelBoxes> label_boxes;
    bool is_needed = false;
  };

  Entry& entry_for(const VoxelRecipe& recipe);
  kernels::VoxelBox box_for(const VoxelRecipe& recipe);
  bool is_needed(const VoxelRecipe& recipe) const;
  bool trim(size_t budget);

  kernels::Backend& backend_;
  std::vector<VoxelRecipe> needed_;
  /// The most recently used first.
  std::list<Entry> entries_;
  size_t budget_ = 0;
};

}  // namespace isolens
