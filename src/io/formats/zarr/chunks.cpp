#include "io/formats/zarr/chunks.h"

#include <algorithm>

#include "base/chunks.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {
namespace {

/// The chunks that are decoded at once take about this much, however many cores there are.
constexpr size_t decoding_bytes = size_t{256} << 20;

/// The cells of a grid that a region touches.
class TouchedCells {
 public:
  TouchedCells(const Region& region, const Extent& cell) : region_(region), cell_(cell) {
    for (size_t axis = 0; axis < cell.size(); ++axis) counts_.push_back((region.end[axis] - 1) / cell[axis] - region.first[axis] / cell[axis] + 1);
  }

  size_t size() const { return product_of(counts_); }

  Extent place(size_t number) const {
    Extent place(cell_.size());
    for (size_t axis = cell_.size(); axis-- > 0; number /= counts_[axis]) place[axis] = region_.first[axis] / cell_[axis] + number % counts_[axis];
    return place;
  }

  Chunk cell(size_t number) const {
    Chunk chunk{place(number), region_};
    for (size_t axis = 0; axis < cell_.size(); ++axis) {
      chunk.origin[axis] *= cell_[axis];
      chunk.part.first[axis] = std::max(region_.first[axis], chunk.origin[axis]);
      chunk.part.end[axis] = std::min(region_.end[axis], chunk.origin[axis] + cell_[axis]);
    }
    return chunk;
  }

 private:
  const Region& region_;
  const Extent& cell_;
  Extent counts_;
};

/// Calls `work` for each number below `count`, on at most `threads` threads.
void share_out(size_t count, size_t threads, const std::function<void(size_t)>& work) {
  for_each_chunk(count, (count - 1) / threads + 1, [&](size_t first, size_t end) {
    for (size_t number = first; number < end; ++number) work(number);
  });
}

class ChunkReader {
 public:
  ChunkReader(const ArrayLayout& layout, const Progress& progress, const std::function<void(const Chunk&)>& use) : layout_(layout), progress_(progress), use_(use) {}

  /// `whole` is the file's own cell.
  void read_file(const os::InputFile* file, const Chunk& whole, size_t threads) const {
    progress_.check();
    if (file == nullptr) return use_(whole);
    if (!layout_.shard_index) return read_chunk(*file, 0, file->size(), whole);
    const std::vector<uint64_t> index = read_index(*file);
    const TouchedCells chunks(whole.part, layout_.chunk);
    share_out(chunks.size(), threads, [&](size_t number) {
      const Chunk chunk = chunks.cell(number);
      size_t entry = 0;
      for (size_t axis = 0; axis < layout_.chunk.size(); ++axis)
        entry = entry * (layout_.file[axis] / layout_.chunk[axis]) + (chunk.origin[axis] - whole.origin[axis]) / layout_.chunk[axis];
      const uint64_t offset = index[2 * entry];
      const uint64_t size = index[2 * entry + 1];
      if (offset == UINT64_MAX && size == UINT64_MAX) return use_(chunk);
      within(fmt::format("chunk {}", entry), [&] { read_chunk(*file, offset, size, chunk); });
    });
  }

 private:
  std::vector<uint64_t> read_index(const os::InputFile& file) const {
    const ShardIndex& how = *layout_.shard_index;
    size_t count = 2;
    for (size_t axis = 0; axis < layout_.chunk.size(); ++axis) count *= layout_.file[axis] / layout_.chunk[axis];
    const size_t size = count * sizeof(uint64_t) + how.codecs.size() * sizeof(uint32_t);
    return within("its index", [&] {
      const std::vector<std::byte> stored = read_range(file, how.is_at_start ? 0 : file.size() - std::min(file.size(), size), size);
      std::vector<uint64_t> index(count);
      decode(how.codecs, stored, std::as_writable_bytes(std::span(index)));
      to_native_order(std::as_writable_bytes(std::span(index)), {.size = sizeof(uint64_t)}, how.byte_order, progress_);
      return index;
    });
  }

  void read_chunk(const os::InputFile& file, uint64_t offset, uint64_t size, Chunk chunk) const {
    // No codec makes a chunk grow by more than an eighth and a header.
    constexpr size_t longest_header = 4096;
    progress_.check();
    const size_t bytes = layout_.chunk_bytes();
    if (size > bytes + bytes / 8 + longest_header) refuse("it has {} bytes, which is too many for a chunk of {}", size, bytes);
    const auto values = std::make_unique_for_overwrite<std::byte[]>(bytes);
    chunk.values = {values.get(), bytes};
    decode(layout_.codecs, read_range(file, offset, size), chunk.values);
    to_native_order(chunk.values, layout_.element, layout_.byte_order, progress_);
    use_(chunk);
  }

  const ArrayLayout& layout_;
  const Progress& progress_;
  const std::function<void(const Chunk&)>& use_;
};

}  // namespace

void for_each_chunk_in(const Store& store, const ArrayLayout& layout, const Region& region, const Progress& progress, const std::function<void(const Chunk&)>& use) {
  const size_t threads = std::max<size_t>(decoding_bytes / layout.chunk_bytes(), 1);
  const TouchedCells files(region, layout.file);
  const ChunkReader reader(layout, progress, use);
  share_out(files.size(), threads, [&](size_t number) {
    const std::string key = layout.key_of(files.place(number));
    within(in_quotes(key), [&] { reader.read_file(store.open(key).get(), files.cell(number), std::max<size_t>(threads / files.size(), 1)); });
  });
}

Extent strides_in_chunk(const ArrayLayout& layout) {
  Extent strides(layout.chunk.size());
  uint64_t stride = 1;
  for (size_t place = layout.order.size(); place-- > 0; stride *= layout.chunk[layout.order[place]]) strides[layout.order[place]] = stride;
  return strides;
}

}  // namespace isolens::zarr
