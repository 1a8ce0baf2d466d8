#include "io/formats/zarr/array_source.h"

#include <algorithm>
#include <mutex>

#include "io/decode/wide_integers.h"
#include "io/formats/zarr/chunks.h"

namespace isolens::zarr {
namespace {

class ArraySource final : public VoxelSource {
 public:
  ArraySource(const VolumeInfo& info, Store store, ArrayLayout layout, std::vector<size_t> axes, std::shared_ptr<const StampedFile> metadata)
      : VoxelSource(info), store_(std::move(store)), layout_(std::move(layout)), strides_(strides_in_chunk(layout_)), axes_(std::move(axes)), metadata_(std::move(metadata)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination, const Progress& progress) const override {
    Region region{Extent(layout_.shape.size(), 0), Extent(layout_.shape.size(), 1)};
    uint64_t number = frame.number;
    for (int place = 0; place < std::ssize(axes_); ++place) {
      const size_t axis = axes_[place];
      region.first[axis] = place < 3 ? box.first[place] : number % layout_.shape[axis];
      region.end[axis] = region.first[axis] + (place < 3 ? box.dims[place] : 1);
      if (place >= 3) number /= layout_.shape[axis];
    }
    for_each_chunk_in(store_, layout_, region, progress, [&](const Chunk& chunk) { copy_out(chunk, box, destination); });
    // In a store that has gone, each chunk would seem to be missing, and so empty.
    metadata_->require_unchanged();
  }

  bool is_on_demand() const override { return true; }

 private:
  void copy_out(const Chunk& chunk, const IndexBox& box, std::byte* destination) const {
    const bool is_stored = !chunk.values.empty();
    std::span<const std::byte> values = is_stored ? chunk.values : std::span<const std::byte>(layout_.fill);
    std::vector<std::byte> narrowed;
    if (!scalar_type_of(layout_.element)) {
      narrowed.resize(values.size() / layout_.element.size * voxel_size());
      narrow_integers(values, layout_.element, type(), narrowed.data());
      values = narrowed;
    }
    uint64_t start = 0;
    for (size_t axis = 0; is_stored && axis < strides_.size(); ++axis) start += (chunk.part.first[axis] - chunk.origin[axis]) * strides_[axis];
    glm::u64vec3 first{};
    glm::u64vec3 size{};
    glm::u64vec3 strides{};
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = chunk.part.first[axes_[axis]] - box.first[axis];
      size[axis] = chunk.part.end[axes_[axis]] - chunk.part.first[axes_[axis]];
      strides[axis] = is_stored ? strides_[axes_[axis]] : 0;
    }
    kernels::with_stored_type(type(), [&]<class Stored>(Stored) {
      for (uint64_t z = 0; z < size.z; ++z) {
        for (uint64_t y = 0; y < size.y; ++y) {
          const Stored* const from = reinterpret_cast<const Stored*>(values.data()) + start + y * strides.y + z * strides.z;
          Stored* const to = reinterpret_cast<Stored*>(destination) + ((first.z + z) * box.dims.y + first.y + y) * box.dims.x + first.x;
          if (strides.x == 1) std::copy_n(from, size.x, to);
          for (uint64_t x = 0; strides.x != 1 && x < size.x; ++x) to[x] = from[x * strides.x];
        }
      }
    });
  }

  Store store_;
  ArrayLayout layout_;
  Extent strides_;
  std::vector<size_t> axes_;
  std::shared_ptr<const StampedFile> metadata_;
};

IntegerRange range_of_array(const Store& store, const ArrayLayout& layout, const Progress& progress) {
  IntegerRange range = range_of_integers(layout.fill, layout.element);
  std::mutex mutex;
  for_each_chunk_in(store, layout, {Extent(layout.shape.size(), 0), layout.shape}, progress, [&](const Chunk& chunk) {
    const IntegerRange own = range_of_integers(chunk.values, layout.element);
    const std::scoped_lock lock(mutex);
    range.add(own);
  });
  return range;
}

}  // namespace

void attach_array(const Store& store, const ArrayLayout& layout, std::vector<size_t> axes, std::shared_ptr<const StampedFile> metadata, Volume& volume, const Progress& progress) {
  const std::optional<ScalarType> type = scalar_type_of(layout.element);
  volume.type = type ? *type : narrowest_type(range_of_array(store, layout, progress), volume.warnings);
  volume.set_source(std::make_shared<ArraySource>(volume, store, layout, std::move(axes), std::move(metadata)));
}

}  // namespace isolens::zarr
