// Chooses what a picture reads of the volumes that follow its views. The choice depends on the scene and the
// voxels alone, so it is the same whatever the cache holds.
#pragma once

#include <functional>
#include <map>

#include "render/detail/block_tree.h"
#include "render/detail/patch.h"

namespace isolens {

struct DetailPlan {
  std::map<VoxelRecipe, std::shared_ptr<const BlockTree>> trees;
  std::vector<std::pair<PatchKey, std::shared_ptr<const Volume>>> patches;
  /// The scene's `detail` ran out while voxels that show were still larger than a pixel.
  bool is_limited = false;

  std::shared_ptr<const Volume> find_patch(const PatchKey& key) const;
  bool operator==(const DetailPlan&) const = default;
};

/// Returns the most that the blocks of all trees may take together, and those of each patch.
size_t detail_bytes(const Scene& scene);

/// It is called often during planning, with a function that gives the plan so far.
using PlanStep = std::function<void(const std::function<DetailPlan()>&)>;

/// Refines the leaves whose voxels look largest first. What is the same as in `earlier` stays the same
/// object. Throws as a read does.
DetailPlan plan_detail(const Scene& scene, BlockCache& blocks, const DetailPlan& earlier,
                       const Progress& progress, const PlanStep& on_step = {});

/// Returns the plan with the finest blocks of each tree taken off, so many times over.
DetailPlan coarsened(DetailPlan plan, int steps);

std::shared_ptr<const BlockTree> root_tree(const VoxelRecipe& recipe, BlockCache& blocks,
                                           const Progress& progress);

}  // namespace isolens
