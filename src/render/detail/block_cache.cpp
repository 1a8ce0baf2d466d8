#include "render/detail/block_cache.h"

#include <algorithm>

#include "base/url.h"
#include "base/work_queue.h"

namespace isolens {
namespace {

/// The blocks that are read at once take no more than this, or a quarter of the cache.
constexpr size_t most_batch_bytes = size_t{128} << 20;

size_t cost_of(const Block& block) {
  // Even a constant block has its entries.
  constexpr size_t least_cost = 1024;
  return least_cost + block.size +
         (block.summary->span().is_constant() ? 0 : block.summary->box().count() / 16);
}

/// Blocks that share a chunk go together.
std::vector<std::vector<BlockId>> in_groups(const VoxelRecipe& recipe, std::span<const BlockId> ids) {
  const Pyramid& pyramid = recipe.volume->pyramid();
  std::map<BlockId, std::vector<BlockId>> groups;
  for (const BlockId& id : ids) {
    const glm::ivec3 across =
        (pyramid.levels[id.level].volume->voxel_source()->chunk_dims(0) - 1) / pyramid.sizes.block_side + 1;
    groups[{id.level, recipe.smoothing > 0 ? id.index : id.index / across}].push_back(id);
  }
  std::vector<std::vector<BlockId>> all;
  all.reserve(groups.size());
  for (auto& [place, group] : groups) all.push_back(std::move(group));
  return all;
}

}  // namespace

void BlockCache::for_each(const VoxelRecipe& recipe, std::span<const BlockId> ids, const Progress& progress,
                          const std::function<void(const BlockId&, const Block&)>& use) {
  const size_t block_bytes =
      describe_part(recipe, 0, {.dims = glm::ivec3(recipe.volume->pyramid().sizes.block_side)})
          .bytes_per_frame();
  const size_t at_once = std::max<size_t>(std::min(capacity_ / 4, most_batch_bytes) / block_bytes, 1);
  std::vector<BlockId> grouped;
  for (const std::vector<BlockId>& group : in_groups(recipe, ids))
    grouped.insert(grouped.end(), group.begin(), group.end());
  for (size_t first = 0; first < grouped.size(); first += at_once) {
    for (const auto& [id, block] :
         get(recipe, std::span(grouped).subspan(first, std::min(at_once, grouped.size() - first)), progress))
      use(id, block);
  }
}

std::map<BlockId, Block> BlockCache::get(const VoxelRecipe& recipe, std::span<const BlockId> ids,
                                         const Progress& progress) {
  std::map<BlockId, Block> blocks;
  std::vector<BlockId> missing;
  for (const std::scoped_lock lock(mutex_); const BlockId& id : ids) {
    if (const auto found = places_.find({recipe, id}); found != places_.end()) {
      entries_.splice(entries_.begin(), entries_, found->second);
      blocks[id] = found->second->second;
    } else {
      missing.push_back(id);
    }
  }
  const std::vector<std::vector<BlockId>> groups = in_groups(recipe, missing);
  WorkQueue queue(groups.size(), [&](size_t group) {
    const std::vector<Block> read = read_blocks(recipe, groups[group], progress);
    const std::scoped_lock lock(mutex_);
    for (size_t place = 0; place < read.size(); ++place)
      add({recipe, groups[group][place]}, blocks[groups[group][place]] = read[place]);
  });
  is_url(recipe.volume->source) ? queue.run_requests(groups.size()) : queue.run(groups.size());
  return blocks;
}

void BlockCache::add(const Key& key, const Block& block) {
  if (places_.contains(key)) return;
  entries_.emplace_front(key, block);
  places_[key] = entries_.begin();
  size_ += cost_of(block);
  while (size_ > capacity_) remove(std::prev(entries_.end()));
}

void BlockCache::remove(Entries::iterator entry) {
  size_ -= cost_of(entry->second);
  places_.erase(entry->first);
  entries_.erase(entry);
}

bool BlockCache::holds(const VoxelRecipe& recipe, const BlockId& id) const {
  const std::scoped_lock lock(mutex_);
  return places_.contains({recipe, id});
}

void BlockCache::clear() {
  const std::scoped_lock lock(mutex_);
  while (!entries_.empty()) remove(entries_.begin());
}

}  // namespace isolens
