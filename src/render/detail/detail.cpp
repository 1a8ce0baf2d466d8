#include "render/detail/detail.h"

#include <algorithm>
#include <set>
#include <utility>

#include "render/interruptible_backend.h"

namespace isolens {
namespace {

constexpr size_t largest_cache = size_t{1} << 30;
/// On the host, the cache takes at most one part in this many of the back end's memory.
constexpr size_t parts_for_cache = 3;

size_t cache_capacity(const kernels::Memory& memory) {
  return memory.is_host() ? std::min(largest_cache, memory.available() / parts_for_cache) : largest_cache;
}

}  // namespace

Detail::Detail(kernels::Backend& backend)
    : backend_(backend), blocks_(std::make_shared<BlockCache>(cache_capacity(*backend.memory()))) {}

void Detail::choose(const Scene& scene) {
  std::vector<SceneSource> sources = scene.sources;
  std::erase_if(sources, [](const SceneSource& source) { return !source.volume->follows_view; });
  if (sources != sources_) {
    use(std::make_shared<DetailPlan>());
    if (owns_blocks_ && !sources_.empty()) blocks_->clear();
    thrift_ = Thrift::keeps_all;
    sources_ = std::move(sources);
  }
  if (sources_.empty()) cache_share_.clear();
}

const Progress& Detail::progress() const { return progress_of(backend_); }

void Detail::finish(const Scene& scene) {
  choose(scene);
  if (sources_.empty()) return;
  uint64_t revisions = 0;
  for (const SceneSource& source : sources_) revisions += source.volume->revision();
  if (finished_for_ == scene && revisions == revisions_) return;
  if (DetailPlan plan = plan_detail(scene, *blocks_, *plan_, progress()); plan != *plan_)
    use(std::make_shared<DetailPlan>(std::move(plan)));
  finished_for_ = scene;
  revisions_ = revisions;
}

void Detail::use(std::shared_ptr<const DetailPlan> plan) {
  if (plan == plan_) return;
  plan_ = std::move(plan);
  // Another pipeline may have taken memory since the cache's size was chosen.
  if (owns_blocks_ && *plan_ != DetailPlan() && backend_.memory()->is_host() &&
      blocks_->capacity() <= backend_.memory()->available())
    cache_share_.reserve(blocks_->capacity());
  finished_for_.reset();
  drop_unplanned();
}

void Detail::drop_unplanned() {
  roots_.clear();
  std::set<Tile::Key> needed;
  for (const auto& [recipe, tree] : plan_->trees) {
    for (size_t node = 0; node < tree->nodes().size() && !tiles_.empty(); ++node)
      needed.insert(Tile(*tree, tree->nodes()[node]).key());
  }
  std::erase_if(tiles_, [&](const auto& entry) { return !needed.contains(entry.first); });
}

std::shared_ptr<const BlockTree> Detail::tree(const VoxelRecipe& recipe) {
  if (const auto found = plan_->trees.find(recipe); found != plan_->trees.end()) return found->second;
  // A series that plays may show any number of roots before the next plan comes.
  constexpr size_t most_roots = 32;
  if (roots_.size() > most_roots) drop_unplanned();
  if (!roots_.contains(recipe)) roots_[recipe] = root_tree(recipe, *blocks_, progress());
  return roots_[recipe];
}

std::shared_ptr<const Volume> Detail::patch(PatchKey key) {
  if (auto planned = plan_->find_patch(key)) return planned;
  const auto is_cached = [&](const BlockId& id) { return blocks_->holds(key.recipe, id); };
  while (std::cmp_less(key.level, key.recipe.volume->pyramid().overview) &&
         !std::ranges::all_of(key.blocks(), is_cached))
    ++key.level;
  return read_patch(key, *blocks_, progress());
}

std::shared_ptr<const Volume> Detail::assemble(const Tile& tile) const {
  return tile.assemble(*blocks_, backend_.memory(), progress());
}

std::shared_ptr<const PreparedVoxels> Detail::voxels_of(const Tile& tile) {
  HeldTile& held = tiles_[tile.key()];
  if (auto alive = held.alive.lock()) return alive;
  const VoxelRecipe recipe{assemble(tile)};
  auto voxels = std::make_shared<const PreparedVoxels>(backend_, recipe, recipe.whole_box());
  held = {voxels, thrift_ == Thrift::keeps_all && backend_.memory()->available() > blocks_->capacity()
                      ? voxels
                      : nullptr};
  return voxels;
}

bool Detail::make_room() {
  if (sources_.empty() || thrift_ == Thrift::keeps_nothing) return false;
  thrift_ = thrift_ == Thrift::keeps_all ? Thrift::keeps_meshes : Thrift::keeps_nothing;
  for (auto& [key, held] : tiles_) held.kept.reset();
  return true;
}

}  // namespace isolens
