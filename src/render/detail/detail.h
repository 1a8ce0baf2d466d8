#pragma once

#include <map>
#include <optional>

#include "render/detail/detail_plan.h"
#include "render/detail/tile.h"

namespace isolens {

/// Holds the plan that a pipeline draws large volumes from, and its tiles in the back end's memory.
class Detail {
 public:
  explicit Detail(kernels::Backend& backend);

  kernels::Backend& backend() const { return backend_; }
  /// Another thread may plan with it.
  const std::shared_ptr<BlockCache>& blocks() const { return blocks_; }
  void borrow_blocks(std::shared_ptr<BlockCache> blocks) {
    blocks_ = std::move(blocks);
    owns_blocks_ = false;
  }
  const std::shared_ptr<const DetailPlan>& plan() const { return plan_; }

  /// Lets go of all that it holds, if the scene has other sources than the last.
  void choose(const Scene& scene);
  /// Reads all that the scene's picture needs.
  void finish(const Scene& scene);
  /// Takes a plan that may be unfinished, or for another view.
  void use(std::shared_ptr<const DetailPlan> plan);

  /// These two make do with something coarser if the plan lacks it.
  std::shared_ptr<const BlockTree> tree(const VoxelRecipe& recipe);
  std::shared_ptr<const Volume> patch(PatchKey key);

  std::shared_ptr<const Volume> assemble(const Tile& tile) const;
  /// It is kept for the next call while there is room to spare, or while the caller holds it.
  std::shared_ptr<const PreparedVoxels> voxels_of(const Tile& tile);
  bool keeps_meshes() const { return thrift_ < Thrift::keeps_nothing; }
  /// Keeps less from now on. Returns false if it keeps nothing already.
  bool make_room();

 private:
  enum class Thrift : uint8_t { keeps_all, keeps_meshes, keeps_nothing };

  struct HeldTile {
    std::weak_ptr<const PreparedVoxels> alive;
    std::shared_ptr<const PreparedVoxels> kept;
  };

  const Progress& progress() const;
  void drop_unplanned();

  kernels::Backend& backend_;
  std::shared_ptr<BlockCache> blocks_;
  bool owns_blocks_ = true;
  /// On the host this stands for the cache, which so counts against the memory limit. It is never touched.
  kernels::Buffer<std::byte> cache_share_{backend_.memory()};
  std::vector<SceneSource> sources_;
  std::optional<Scene> finished_for_;
  uint64_t revisions_ = 0;
  std::shared_ptr<const DetailPlan> plan_ = std::make_shared<DetailPlan>();
  std::map<VoxelRecipe, std::shared_ptr<const BlockTree>> roots_;
  std::map<Tile::Key, HeldTile> tiles_;
  Thrift thrift_ = Thrift::keeps_all;
};

}  // namespace isolens
