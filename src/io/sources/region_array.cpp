#include "io/sources/region_array.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/reorder_axes.h"
#include "io/decode/wide_integers.h"

namespace isolens {
namespace {

class RegionSource final : public VoxelSource {
 public:
  RegionSource(const VolumeInfo& info, StoredArray array, std::vector<ArrayLevel> levels)
      : VoxelSource(info), array_(std::move(array)), order_(axis_order(array_)), levels_(std::move(levels)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    const ArrayLevel& level = levels_.at(frame.resolution);
    const ArrayRegion region = region_of_box(array_.sizes, order_, frame.number, box);
    const size_t size = box.count() * array_.element.size;
    const bool is_narrowed = !scalar_type_of(array_.element);
    if (!is_narrowed && std::ranges::is_sorted(array_.spatial_axes))
      return level.read(region, {destination, size}, progress);
    std::unique_ptr<std::byte[]> values = os::allocate_large(size);
    level.read(region, {values.get(), size}, progress);
    Progress unwatched;
    reorder_axes(values, type(), region.sizes, order_, unwatched);
    if (is_narrowed) return narrow_integers({values.get(), size}, array_.element, type(), destination);
    std::copy_n(values.get(), size, destination);
  }

  glm::ivec3 chunk_dims(int resolution) const override {
    return along_space(levels_.at(resolution).chunk, order_);
  }
  bool is_on_demand() const override { return true; }

 private:
  StoredArray array_;
  std::vector<size_t> order_;
  std::vector<ArrayLevel> levels_;
};

}  // namespace

ArrayRegion region_of_box(std::span<const uint64_t> sizes, std::span<const size_t> order, uint64_t frame,
                          const IndexBox& box) {
  ArrayRegion region{std::vector<uint64_t>(sizes.size(), 0), std::vector<uint64_t>(sizes.size(), 1)};
  for (int place = 0; place < 3; ++place) {
    region.first[order[place]] = box.first[place];
    region.sizes[order[place]] = box.dims[place];
  }
  for (const size_t axis : order.subspan(3)) {
    region.first[axis] = frame % sizes[axis];
    frame /= sizes[axis];
  }
  return region;
}

glm::ivec3 along_space(std::span<const uint64_t> sizes, std::span<const size_t> order) {
  const glm::u64vec3 picked(sizes[order[0]], sizes[order[1]], sizes[order[2]]);
  return glm::clamp(picked, uint64_t{1}, max_volume_side);
}

glm::dmat4 evenly_coarser(const glm::ivec3& dims, const glm::ivec3& finest) {
  const glm::dvec3 size = glm::dvec3(finest) / glm::dvec3(dims);
  return glm::scale(glm::translate(glm::dmat4(1), (size - 1.0) / 2.0), size);
}

uint64_t frame_bytes_of(const StoredArray& array) {
  VolumeInfo grid;
  set_grid(array, grid);
  return grid.voxels_per_frame() * array.element.size;
}

void attach_region_array(const StoredArray& array, std::vector<ArrayLevel> levels, Volume& volume) {
  set_grid(array, volume);
  volume.type = scalar_type_of(array.element).value_or(ScalarType::f64);
  for (const ArrayLevel& level : std::span(levels).subspan(1)) {
    const glm::ivec3 dims = along_space(level.sizes, array.spatial_axes);
    // A level that has shrunk to a single slice has no surface, and nor has any after it.
    if (std::min({dims.x, dims.y, dims.z}) < 2) break;
    volume.coarser_resolutions.push_back({dims, evenly_coarser(dims, volume.dims)});
  }
  volume.set_source(std::make_shared<RegionSource>(volume, array, std::move(levels)));
}

}  // namespace isolens
