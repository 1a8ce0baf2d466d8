#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>

#include "render/detail/block.h"

namespace isolens {

/// Keeps the blocks that were used last. What it holds changes no picture. Any thread may call it.
class BlockCache {
 public:
  explicit BlockCache(size_t capacity) : capacity_(capacity) {}

  size_t capacity() const { return capacity_; }
  /// Reads those that are missing, on several threads, and hands over each. Throws as a read does.
  void for_each(const VoxelRecipe& recipe, std::span<const BlockId> ids, const Progress& progress,
                const std::function<void(const BlockId&, const Block&)>& use);
  bool holds(const VoxelRecipe& recipe, const BlockId& id) const;

  void clear();

 private:
  using Key = std::pair<VoxelRecipe, BlockId>;
  using Entries = std::list<std::pair<Key, Block>>;

  std::map<BlockId, Block> get(const VoxelRecipe& recipe, std::span<const BlockId> ids,
                               const Progress& progress);
  void add(const Key& key, const Block& block);
  void remove(Entries::iterator entry);

  size_t capacity_;
  mutable std::mutex mutex_;
  /// The most recently used comes first.
  Entries entries_;
  std::map<Key, Entries::iterator> places_;
  size_t size_ = 0;
};

}  // namespace isolens
