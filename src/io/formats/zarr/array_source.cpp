#include "io/formats/zarr/array_source.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "io/decode/wide_integers.h"
#include "io/formats/zarr/chunks.h"

namespace isolens::zarr {
namespace {

/// Unlike a region array, it copies each chunk straight into its place, and knows which chunks are missing.
class ArraySource final : public VoxelSource {
 public:
  ArraySource(const VolumeInfo& info, const std::shared_ptr<const Store>& store,
              const std::vector<PyramidArray>& arrays, std::vector<size_t> axes)
      : VoxelSource(info), axes_(std::move(axes)) {
    for (const auto& [layout, metadata] : arrays) {
      levels_.emplace_back(store, layout);
      metadata_.push_back(metadata);
    }
  }

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    const ChunkedArray& array = levels_.at(frame.resolution);
    array.for_each_chunk_in(region_of(frame, box), progress,
                            [&](const Chunk& chunk) { copy_out(array, chunk, box, destination); });
    require_store(frame);
  }

  bool shows_chunks() const override { return true; }
  void visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                    const Progress& progress) const override {
    const ChunkedArray& array = levels_.at(frame.resolution);
    array.for_each_chunk_in(region_of(frame, box), progress, [&](const Chunk& chunk) {
      const IndexBox part = box_of(chunk.part);
      if (is_plain_box(array, chunk)) return visit(part, chunk.values.data());
      const auto voxels = std::make_unique_for_overwrite<std::byte[]>(part.count() * voxel_size());
      copy_out(array, chunk, part, voxels.get());
      visit(part, voxels.get());
    });
    require_store(frame);
  }

  bool is_blank(const FrameId& frame, const IndexBox& box) const override {
    return levels_.at(frame.resolution).lacks(region_of(frame, box));
  }
  glm::ivec3 chunk_dims(int resolution) const override {
    return along_space(levels_.at(resolution).layout().chunk, axes_);
  }
  bool is_on_demand() const override { return true; }

 private:
  void require_store(const FrameId& frame) const {
    if (const auto& metadata = metadata_.at(frame.resolution)) metadata->require_unchanged();
  }

  ArrayRegion region_of(const FrameId& frame, const IndexBox& box) const {
    return region_of_box(levels_.at(frame.resolution).layout().shape, axes_, frame.number, box);
  }

  IndexBox box_of(const ArrayRegion& region) const {
    const Extent& first = region.first;
    return {glm::ivec3(first[axes_[0]], first[axes_[1]], first[axes_[2]]), along_space(region.sizes, axes_)};
  }

  /// Whether the chunk's values are just the voxels of its part, x fastest.
  bool is_plain_box(const ChunkedArray& array, const Chunk& chunk) const {
    const IndexBox part = box_of(chunk.part);
    return scalar_type_of(array.layout().element) && chunk.values.size() == part.count() * voxel_size() &&
           array.strides()[axes_[0]] == 1 && std::cmp_equal(array.strides()[axes_[1]], part.dims.x) &&
           array.strides()[axes_[2]] == part.count() / part.dims.z;
  }

  void copy_out(const ChunkedArray& array, const Chunk& chunk, const IndexBox& box,
                std::byte* destination) const {
    const ArrayLayout& layout = array.layout();
    const bool is_stored = !chunk.values.empty();
    std::span<const std::byte> values = is_stored ? chunk.values : std::span<const std::byte>(layout.fill);
    std::vector<std::byte> narrowed;
    if (!scalar_type_of(layout.element)) {
      narrowed.resize(values.size() / layout.element.size * voxel_size());
      narrow_integers(values, layout.element, type(), narrowed.data());
      values = narrowed;
    }
    uint64_t start = 0;
    for (size_t axis = 0; is_stored && axis < array.strides().size(); ++axis)
      start += (chunk.part.first[axis] - chunk.origin[axis]) * array.strides()[axis];
    const glm::u64vec3 first(box_of(chunk.part).first - box.first);
    const glm::u64vec3 size(box_of(chunk.part).dims);
    glm::u64vec3 strides{};
    for (int axis = 0; is_stored && axis < 3; ++axis) strides[axis] = array.strides()[axes_[axis]];
    kernels::with_stored_type(type(), [&]<class Stored>(Stored) {
      for (uint64_t z = 0; z < size.z; ++z) {
        for (uint64_t y = 0; y < size.y; ++y) {
          const Stored* const from =
              reinterpret_cast<const Stored*>(values.data()) + start + y * strides.y + z * strides.z;
          Stored* const to = reinterpret_cast<Stored*>(destination) +
                             ((first.z + z) * box.dims.y + first.y + y) * box.dims.x + first.x;
          if (strides.x == 1) std::copy_n(from, size.x, to);
          if (strides.x == 0) std::fill_n(to, size.x, *from);
          for (uint64_t x = 0; strides.x > 1 && x < size.x; ++x) to[x] = from[x * strides.x];
        }
      }
    });
  }

  std::deque<ChunkedArray> levels_;
  std::vector<std::shared_ptr<const StampedFile>> metadata_;
  std::vector<size_t> axes_;
};

IntegerRange range_of_array(const ChunkedArray& array, const Progress& progress) {
  const ArrayLayout& layout = array.layout();
  IntegerRange range = range_of_integers(layout.fill, layout.element);
  std::mutex mutex;
  array.for_each_chunk_in({Extent(layout.shape.size(), 0), layout.shape}, progress, [&](const Chunk& chunk) {
    const IntegerRange own = range_of_integers(chunk.values, layout.element);
    const std::scoped_lock lock(mutex);
    range.add(own);
  });
  return range;
}

}  // namespace

void attach_arrays(const std::shared_ptr<const Store>& store, const std::vector<PyramidArray>& arrays,
                   std::vector<size_t> axes, Volume& volume, const Progress& progress) {
  // A larger array is not read through for the sake of a narrower type.
  constexpr uint64_t most_surveyed_values = uint64_t{1} << 25;
  const ArrayLayout& finest = arrays.front().layout;
  volume.type = scalar_type_of(finest.element).value_or(ScalarType::f64);
  if (!scalar_type_of(finest.element) && product_of(finest.shape) <= most_surveyed_values) {
    IntegerRange range;
    for (const PyramidArray& array : arrays) range.add(range_of_array({store, array.layout}, progress));
    volume.type = narrowest_type(range, volume.warnings);
  }
  volume.set_source(std::make_shared<ArraySource>(volume, store, arrays, std::move(axes)));
}

}  // namespace isolens::zarr
