// Goes through the chunks that hold a part of an array.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "base/progress.h"
#include "io/formats/zarr/array_layout.h"
#include "io/sources/region_array.h"

namespace isolens::zarr {

struct Chunk {
  /// This is the place of its first value in the array, and the part of the region that it holds.
  Extent origin;
  ArrayRegion part;
  /// They are in this machine's byte order. There are none if the chunk is not stored.
  std::span<std::byte> values;
};

/// Any thread may call it.
class ChunkedArray {
 public:
  using Use = std::function<void(const Chunk&)>;

  ChunkedArray(std::shared_ptr<const Store> store, ArrayLayout layout);

  const ArrayLayout& layout() const { return layout_; }
  /// These are the distances in a chunk between neighbours along each axis, in values.
  const Extent& strides() const { return strides_; }
  /// Calls `use` from several threads. Throws BadData, which names the file, or Cancelled.
  void for_each_chunk_in(const ArrayRegion& region, const Progress& progress, const Use& use) const;
  /// Whether it is known, without a read, that none of the region is stored.
  bool lacks(const ArrayRegion& region) const;

 private:
  using Index = std::shared_ptr<const std::vector<uint64_t>>;

  /// Returns null if there is no such shard.
  Index shard_index(const std::string& key, const Progress& progress) const;
  void read_shard(const std::string& key, const Chunk& whole, size_t threads, const Progress& progress,
                  const Use& use) const;
  void read_unsharded(const Extent& place, const Chunk& chunk, const Progress& progress,
                      const Use& use) const;
  void decode_chunk(std::span<const std::byte> stored, Chunk chunk, const Progress& progress,
                    const Use& use) const;
  /// Calls `work` for each number below `count`, on at most `threads` threads.
  void share_out(size_t count, size_t threads, const std::function<void(size_t)>& work) const;
  bool lacks_beneath(const ArrayRegion& region, char separator, Extent& place) const;
  /// Returns those of the layout's separators that the keys may still turn out to have.
  std::string possible_separators() const;

  std::shared_ptr<const Store> store_;
  ArrayLayout layout_;
  Extent strides_;
  /// This is the separator in the key of a chunk that was found, and zero until one is.
  mutable std::atomic<char> found_separator_ = 0;
  /// The indices of a server's shards are kept, since each would cost a request.
  mutable std::mutex mutex_;
  mutable std::map<std::string, Index> indices_;
};

}  // namespace isolens::zarr
