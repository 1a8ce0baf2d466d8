#include "io/formats/hdf5/on_demand.h"

#include <fmt/format.h>

#include <semaphore>
#include <utility>

#include "base/chunks.h"
#include "base/idle_pool.h"
#include "base/turn.h"
#include "io/open/arrays/large_volume.h"
#include "io/sources/region_array.h"

namespace isolens {
namespace {

/// The library decodes on one thread, so several helpers share the work.
class HelperPool {
 public:
  HelperPool(std::filesystem::path path, std::shared_ptr<const StampedFile> stamp)
      : path_(std::move(path)), stamp_(std::move(stamp)) {}

  /// Slabs are whole chunks along the slowest axis that the region spans, so that no helper holds much.
  void read_in_slabs(const Hdf5Entry& entry, const ArrayRegion& region, std::span<std::byte> values,
                     const Progress& progress) {
    constexpr size_t slab_bytes = size_t{16} << 20;
    size_t axis = entry.rank - 1;
    while (axis > 0 && region.sizes[axis] == 1) --axis;
    const size_t layer_bytes = values.size() / region.sizes[axis];
    const uint64_t chunk = std::max<uint64_t>(entry.chunk[entry.rank - 1 - axis], 1);
    const uint64_t step = std::max<uint64_t>(slab_bytes / layer_bytes / chunk, 1) * chunk;
    const uint64_t before = region.first[axis] % step;
    for_each_chunk(before + region.sizes[axis], step, [&](size_t from, size_t to) {
      ArrayRegion slab = region;
      const uint64_t start = std::max<uint64_t>(from, before) - before;
      slab.first[axis] += start;
      slab.sizes[axis] = to - before - start;
      read(entry, slab, values.subspan(start * layer_bytes, slab.sizes[axis] * layer_bytes), progress);
    });
  }

 private:
  void read(const Hdf5Entry& entry, const ArrayRegion& region, std::span<std::byte> values,
            const Progress& progress) {
    const Turn turn(turns_);
    stamp_->require_unchanged();
    helpers_.lend([&](Helper& helper) { helper.file.read_region(entry, region, values, progress); }, path_);
    stamp_->require_unchanged();
  }

  static constexpr ptrdiff_t most_helpers = 8;

  struct Helper {
    explicit Helper(const std::filesystem::path& path) : source(path, never_cancelled), file(source) {}

    Progress never_cancelled;
    Source source;
    Hdf5File file;
  };

  std::filesystem::path path_;
  std::shared_ptr<const StampedFile> stamp_;
  std::counting_semaphore<> turns_{most_helpers};
  IdlePool<Helper> helpers_;
};

/// `sizes` leave out padding, and the axes of length 1 that the array has dropped.
ArrayLevel level_of(const std::shared_ptr<HelperPool>& pool, const Hdf5Entry& entry,
                    std::vector<uint64_t> sizes) {
  std::vector<size_t> kept;
  std::vector<uint64_t> chunk;
  for (size_t axis = 0; axis < entry.rank; ++axis) {
    if (entry.rank != sizes.size() && entry.sizes()[axis] == 1) continue;
    kept.push_back(axis);
    chunk.push_back(entry.chunk[entry.rank - 1 - axis]);
  }
  return {
      std::move(sizes), std::move(chunk),
      [pool, entry, kept](const ArrayRegion& region, std::span<std::byte> values, const Progress& progress) {
        ArrayRegion full{std::vector<uint64_t>(entry.rank, 0), std::vector<uint64_t>(entry.rank, 1)};
        for (size_t axis = 0; axis < kept.size(); ++axis)
          std::tie(full.first[kept[axis]], full.sizes[kept[axis]]) =
              std::pair(region.first[axis], region.sizes[axis]);
        pool->read_in_slabs(entry, full, values, progress);
      }};
}

}  // namespace

bool attach_large_dataset(const Hdf5File& file, const Hdf5Entry& entry,
                          const std::optional<Hdf5Layout>& layout, StoredArray& array, ReadRequest& request,
                          Volume& volume) {
  constexpr std::string_view imaris_finest = "/DataSet/ResolutionLevel 0/";
  if (!file.plain_path()) return false;
  StoredArray used = array;
  if (layout && !layout->used_sizes.empty()) used.sizes = layout->used_sizes;
  const auto pool = std::make_shared<HelperPool>(*file.plain_path(), request.stamp(*file.plain_path()));
  std::vector<ArrayLevel> levels{level_of(pool, entry, used.sizes)};
  while (layout && entry.path.starts_with(imaris_finest)) {
    const Hdf5Entry* const coarser = file.find(fmt::format("/DataSet/ResolutionLevel {}/{}", levels.size(),
                                                           entry.path.substr(imaris_finest.size())));
    std::vector<std::string> unused;
    const std::optional<Hdf5Layout> own = coarser != nullptr && coarser->element == entry.element
                                              ? find_hdf5_layout(file, *coarser, unused)
                                              : std::nullopt;
    if (!own || own->used_sizes.empty()) break;
    levels.push_back(level_of(pool, *coarser, own->used_sizes));
  }
  if (!keep_levels_in_file(used, std::move(levels), request, volume)) return false;
  array = used;
  return true;
}

}  // namespace isolens
