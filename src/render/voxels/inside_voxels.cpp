#include "render/voxels/inside_voxels.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/chunks.h"

namespace isolens {
namespace {

/// It has no early exit, so that the compiler can vectorise it.
template <class Stored>
bool any_inside(const kernels::Extraction& plan, const Stored* values, size_t count) {
  using Comparable = kernels::ComparableFor<Stored>;
  const auto first = static_cast<Comparable>(plan.first_high);
  const auto last = static_cast<Comparable>(plan.last_high);
  const auto flip = static_cast<uint8_t>(plan.encloses_high ? 0 : 1);
  uint8_t found = 0;
  for (size_t index = 0; index < count; ++index) {
    const Comparable value = kernels::to_comparable(values[index]);
    found |= (static_cast<uint8_t>(value >= first) & static_cast<uint8_t>(value <= last)) ^ flip;
  }
  return found != 0;
}

template <class Stored>
IndexBox bounds_of_inside(const kernels::Extraction& plan, const Stored* voxels, const glm::ivec3& dims) {
  glm::ivec3 first = dims;
  glm::ivec3 end(0);
  const size_t slice_size = static_cast<size_t>(dims.x) * dims.y;
  // The slices that were decoded last are still in the nearest cache.
  for (int z = dims.z; z-- > 0;) {
    if (!any_inside(plan, voxels + z * slice_size, slice_size)) continue;
    for (int y = 0; y < dims.y; ++y) {
      const Stored* const row = voxels + IndexBox{.dims = dims}.offset_of({0, y, z});
      if (!any_inside(plan, row, dims.x)) continue;
      first = glm::min(first, {first.x, y, z});
      end = glm::max(end, {end.x, y + 1, z + 1});
      if (any_inside(plan, row, first.x)) {
        for (first.x = 0; !any_inside(plan, row + first.x, 1);) ++first.x;
      }
      if (any_inside(plan, row + end.x, dims.x - end.x)) {
        for (end.x = dims.x; !any_inside(plan, row + end.x - 1, 1);) --end.x;
      }
    }
  }
  return IndexBox::between(first, end);
}

}  // namespace

std::optional<InsideVoxels> InsideVoxels::of(const VolumeInfo& volume,
                                             const kernels::SurfaceOptions& options) {
  InsideVoxels inside(
      plan_extraction({nullptr, volume.type, {1, 1, 1}, volume.slope, volume.intercept}, options));
  return kernels::with_stored_type(volume.type, [&]<class Stored>(Stored) -> std::optional<InsideVoxels> {
    using Limits = std::numeric_limits<Stored>;
    for (const Stored value : {Stored{}, Limits::lowest(), Limits::max()}) {
      if (any_inside(inside.plan_, &value, 1)) continue;
      std::memcpy(inside.outside_.data(), &value, sizeof(value));
      return inside;
    }
    return std::nullopt;
  });
}

IndexBox InsideVoxels::bounds(const std::byte* voxels, const IndexBox& box) const {
  const IndexBox found = kernels::with_stored_type(plan_.type, [&]<class Stored>(Stored) {
    return bounds_of_inside(plan_, reinterpret_cast<const Stored*>(voxels), box.dims);
  });
  return {box.first + found.first, found.dims};
}

void InsideVoxels::clear(std::byte* voxels, const IndexBox& box, const IndexBox& part) const {
  constexpr size_t slices_in_task = 8;
  kernels::with_stored_type(plan_.type, [&]<class Stored>(Stored outside) {
    std::memcpy(&outside, outside_.data(), sizeof(outside));
    for_each_chunk(part.dims.z, slices_in_task, [&](size_t first, size_t end) {
      for (size_t z = first; z < end; ++z) {
        for (int y = 0; y < part.dims.y; ++y)
          std::fill_n(reinterpret_cast<Stored*>(voxels) + box.offset_of(part.first + glm::ivec3(0, y, z)),
                      part.dims.x, outside);
      }
    });
  });
}

}  // namespace isolens
