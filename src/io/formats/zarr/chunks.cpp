#include "io/formats/zarr/chunks.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/work_queue.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {
namespace {

/// The chunks that are decoded at once take about this much, however many cores there are.
constexpr size_t decoding_bytes = size_t{64} << 20;
constexpr size_t most_kept_index_bytes = size_t{16} << 20;

/// Numbers the cells of a grid that a region touches.
class TouchedCells {
 public:
  TouchedCells(const ArrayRegion& region, const Extent& cell) : region_(region), cell_(cell) {
    for (size_t axis = 0; axis < cell.size(); ++axis)
      counts_.push_back((region.end(axis) - 1) / cell[axis] - region.first[axis] / cell[axis] + 1);
  }

  size_t size() const { return product_of(counts_); }

  Extent place(size_t number) const {
    Extent place(cell_.size());
    for (size_t axis = cell_.size(); axis-- > 0; number /= counts_[axis])
      place[axis] = region_.first[axis] / cell_[axis] + number % counts_[axis];
    return place;
  }

  Chunk cell(size_t number) const {
    Chunk chunk{place(number), region_};
    for (size_t axis = 0; axis < cell_.size(); ++axis) {
      chunk.origin[axis] *= cell_[axis];
      chunk.part.first[axis] = std::max(region_.first[axis], chunk.origin[axis]);
      chunk.part.sizes[axis] =
          std::min(region_.end(axis), chunk.origin[axis] + cell_[axis]) - chunk.part.first[axis];
    }
    return chunk;
  }

 private:
  const ArrayRegion& region_;
  const Extent& cell_;
  Extent counts_;
};

}  // namespace

ChunkedArray::ChunkedArray(std::shared_ptr<const Store> store, ArrayLayout layout)
    : store_(std::move(store)), layout_(std::move(layout)), strides_(layout_.chunk.size()) {
  uint64_t stride = 1;
  for (size_t place = layout_.order.size(); place-- > 0; stride *= layout_.chunk[layout_.order[place]])
    strides_[layout_.order[place]] = stride;
}

void ChunkedArray::share_out(size_t count, size_t threads, const std::function<void(size_t)>& work) const {
  WorkQueue queue(count, work);
  store_->is_remote() ? queue.run_requests(threads) : queue.run(threads);
}

ChunkedArray::Index ChunkedArray::shard_index(const std::string& key, const Progress& progress) const {
  if (const std::scoped_lock lock(mutex_); indices_.contains(key)) return indices_.at(key);
  const ShardIndex& how = *layout_.shard_index;
  const size_t count = 2 * (product_of(layout_.file) / product_of(layout_.chunk));
  const size_t size = count * sizeof(uint64_t) + how.codecs.size() * sizeof(uint32_t);
  std::shared_ptr<std::vector<uint64_t>> index;
  if (const auto stored =
          store_->get(key, {how.is_at_start ? Wanted::Kind::range : Wanted::Kind::last, size}, progress)) {
    index = std::make_shared<std::vector<uint64_t>>(count);
    decode(how.codecs, *stored, std::as_writable_bytes(std::span(*index)));
    to_native_order(std::as_writable_bytes(std::span(*index)), {.size = sizeof(uint64_t)}, how.byte_order,
                    progress);
  }
  const std::scoped_lock lock(mutex_);
  if (indices_.size() * size > most_kept_index_bytes) indices_.clear();
  if (store_->is_remote()) indices_[key] = index;
  return index;
}

void ChunkedArray::decode_chunk(std::span<const std::byte> stored, Chunk chunk, const Progress& progress,
                                const Use& use) const {
  const auto values = std::make_unique_for_overwrite<std::byte[]>(layout_.chunk_bytes());
  chunk.values = {values.get(), layout_.chunk_bytes()};
  decode(layout_.codecs, stored, chunk.values);
  to_native_order(chunk.values, layout_.element, layout_.byte_order, progress);
  use(chunk);
}

std::string ChunkedArray::possible_separators() const {
  const char found = found_separator_;
  return found == 0 ? layout_.separators : std::string(1, found);
}

/// A chunk counts as missing only if it is missing under each key that it may have.
void ChunkedArray::read_unsharded(const Extent& place, const Chunk& chunk, const Progress& progress,
                                  const Use& use) const {
  std::exception_ptr failure;
  for (const char separator : possible_separators()) {
    progress.check();
    const std::string key = layout_.key_of(place, separator);
    std::optional<std::vector<std::byte>> stored;
    try {
      stored = within(in_quotes(key),
                      [&] { return store_->get(key, {.size = most_stored_bytes(layout_)}, progress); });
    } catch (const BadData&) {
      // A server may refuse a key that it does not have, so the other key is still tried.
      if (!failure) failure = std::current_exception();
    }
    if (!stored) continue;
    found_separator_ = separator;
    return within(in_quotes(key), [&] { decode_chunk(*stored, chunk, progress, use); });
  }
  if (failure) std::rethrow_exception(failure);
  use(chunk);
}

void ChunkedArray::read_shard(const std::string& key, const Chunk& whole, size_t threads,
                              const Progress& progress, const Use& use) const {
  const Index index = within("its index", [&] { return shard_index(key, progress); });
  if (!index) return use(whole);
  const TouchedCells chunks(whole.part, layout_.chunk);
  share_out(chunks.size(), threads, [&](size_t number) {
    const Chunk chunk = chunks.cell(number);
    size_t entry = 0;
    for (size_t axis = 0; axis < layout_.chunk.size(); ++axis)
      entry = entry * (layout_.file[axis] / layout_.chunk[axis]) +
              (chunk.origin[axis] - whole.origin[axis]) / layout_.chunk[axis];
    const Wanted wanted{Wanted::Kind::range, (*index)[2 * entry + 1], (*index)[2 * entry]};
    if (wanted.offset == UINT64_MAX && wanted.size == UINT64_MAX) return use(chunk);
    within(fmt::format("chunk {}", entry), [&] {
      progress.check();
      if (wanted.size == 0 || wanted.size > most_stored_bytes(layout_))
        refuse("it has {} bytes, which cannot be a chunk of {}", wanted.size, layout_.chunk_bytes());
      const std::optional<std::vector<std::byte>> stored = store_->get(key, wanted, progress);
      if (!stored) throw BadData("it was removed while it was read");
      decode_chunk(*stored, chunk, progress, use);
    });
  });
}

void ChunkedArray::for_each_chunk_in(const ArrayRegion& region, const Progress& progress,
                                     const Use& use) const {
  const size_t threads = std::max<size_t>(decoding_bytes / layout_.chunk_bytes(), 1);
  const TouchedCells files(region, layout_.file);
  share_out(files.size(), threads, [&](size_t number) {
    if (!layout_.shard_index) return read_unsharded(files.place(number), files.cell(number), progress, use);
    // Only version 3 has shards, and its separator is never in doubt.
    const std::string key = layout_.key_of(files.place(number), layout_.separators.front());
    within(in_quotes(key), [&] {
      read_shard(key, files.cell(number), std::max<size_t>(threads / files.size(), 1), progress, use);
    });
  });
}

/// `place` holds the first few numbers of a key. Where they are folders, one that is missing rules out all
/// within.
bool ChunkedArray::lacks_beneath(const ArrayRegion& region, char separator, Extent& place) const {
  const size_t axis = place.size();
  const bool is_file = axis == layout_.file.size();
  if (is_file || (axis > 0 && separator == '/')) {
    if (store_->lacks(layout_.key_of(place, separator))) return true;
    if (is_file) return false;
  }
  for (place.push_back(region.first[axis] / layout_.file[axis]);
       place.back() * layout_.file[axis] < region.end(axis); ++place.back()) {
    if (!lacks_beneath(region, separator, place)) return false;
  }
  place.pop_back();
  return true;
}

bool ChunkedArray::lacks(const ArrayRegion& region) const {
  return std::ranges::all_of(possible_separators(), [&](char separator) {
    Extent place;
    return lacks_beneath(region, separator, place);
  });
}

}  // namespace isolens::zarr
