#pragma once

#include <list>
#include <map>
#include <set>
#include <vector>

#include "render/voxels/label_boxes.h"
#include "render/voxels/prepared_voxels.h"

namespace isolens {

/// Holds the voxels that a scene needs, and as many recently used frames of them as a modest budget allows.
/// Recipes carry their volume's revision, so what was made before a change in place is never handed out.
class VoxelCache {
 public:
  explicit VoxelCache(kernels::Backend& backend) : backend_(backend) {}

  /// Lets go of whatever is neither `needed` nor likely to be needed again.
  void keep(const std::vector<VoxelRecipe>& needed,
            const std::vector<std::shared_ptr<const Volume>>& volumes);
  /// Queues their making, unless they are at hand.
  std::shared_ptr<const PreparedVoxels> get(const VoxelRecipe& recipe);
  /// Makes them now, if the budget holds several such frames and they can be had.
  void load_ahead(const std::vector<VoxelRecipe>& recipes);
  /// Returns the boxes of the recipe's frame, which are valid until the next call.
  const LabelBoxes& label_boxes(const VoxelRecipe& recipe);

  /// Frees what is not needed, and returns whether there was any.
  bool drop_spare() { return trim(0); }
  void clear();

 private:
  struct Entry {
    std::shared_ptr<const PreparedVoxels> voxels;
    std::optional<LabelBoxes> label_boxes;
    bool is_needed = false;
  };

  Entry& entry_for(const VoxelRecipe& recipe);
  kernels::VoxelBox box_for(const VoxelRecipe& recipe);
  template <class Predicate>
  bool remove_if(Predicate is_unwanted);
  bool trim(size_t budget);

  kernels::Backend& backend_;
  std::set<VoxelRecipe> needed_;
  /// The most recently used comes first.
  std::list<Entry> entries_;
  std::map<VoxelRecipe, std::list<Entry>::iterator> places_;
  /// This counts the entries that are not needed.
  size_t spare_count_ = 0;
  size_t budget_ = 0;
};

}  // namespace isolens
