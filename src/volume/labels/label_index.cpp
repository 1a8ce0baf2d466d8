#include "volume/labels/label_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/chunks.h"
#include "base/errors.h"
#include "base/os/large_memory.h"
#include "kernels/shared/labels/label_rows.h"

namespace isolens {
namespace {

/// The slices are shared among this many tasks, each with sums of its own.
constexpr size_t index_tasks = 32;
/// With greater ids, tables by id would outweigh a renumbered copy of the voxels.
constexpr int64_t greatest_plain_code = 1 << 20;

/// The voxels along one axis, in even coordinates. Sums run over all voxels before an index.
struct AxisCells {
  std::vector<double> edges, widths{0}, moments{0};

  AxisCells(const VolumeInfo& volume, int axis) {
    const kernels::StretchedAxis stretch =
        volume.stretch ? volume.stretch->along(axis) : kernels::StretchedAxis();
    for (int voxel = 0; voxel <= volume.dims[axis]; ++voxel) edges.push_back(stretch.place_of(voxel - 0.5));
    for (int voxel = 0; voxel < volume.dims[axis]; ++voxel) {
      const double width = edges[voxel + 1] - edges[voxel];
      widths.push_back(widths.back() + width);
      moments.push_back(moments.back() + width * stretch.place_of(1.0 * voxel));
    }
  }
};

struct RegionSums {
  uint64_t voxels = 0;
  double size = 0;
  glm::dvec3 moment{0};
  /// These leave out the grid's origin.
  glm::dvec3 low{HUGE_VAL}, high{-HUGE_VAL};

  void add(const RegionSums& other) {
    voxels += other.voxels;
    size += other.size;
    moment += other.moment;
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

class RunMeasurer {
 public:
  explicit RunMeasurer(const VolumeInfo& volume)
      : axes_(volume.index_to_world), cells_{{{volume, 0}, {volume, 1}, {volume, 2}}} {}

  /// Measures the voxels from `first` up to `end`.
  RegionSums operator()(const glm::ivec3& first, const glm::ivec3& end) const {
    RegionSums sums{.voxels = static_cast<uint64_t>(end.x - first.x), .size = 1, .low = {}, .high = {}};
    for (int axis = 0; axis < 3; ++axis) {
      const AxisCells& cells = cells_[axis];
      const double width = cells.widths[end[axis]] - cells.widths[first[axis]];
      sums.size *= width;
      sums.moment[axis] = (cells.moments[end[axis]] - cells.moments[first[axis]]) / width;
      const glm::dvec3 from = axes_[axis] * cells.edges[first[axis]];
      const glm::dvec3 to = axes_[axis] * cells.edges[end[axis]];
      sums.low += glm::min(from, to);
      sums.high += glm::max(from, to);
    }
    sums.moment *= sums.size;
    return sums;
  }

 private:
  glm::dmat3 axes_;
  std::array<AxisCells, 3> cells_;
};

/// Calls `visit(value, first x, end x)` for each run of a row that is not background.
template <class Visit>
void for_each_label_run(const kernels::Voxels& voxels, int y, int z, Visit visit) {
  kernels::with_stored_type(voxels.type, [&]<class Stored>(Stored) {
    const Stored* row =
        static_cast<const Stored*>(voxels.data) + kernels::BrickGrid{voxels.dims}.offset({0, y, z});
    for (int first = 0, end = 1; first < voxels.dims.x; first = end++) {
      while (end < voxels.dims.x && kernels::to_comparable(row[end]) == kernels::to_comparable(row[first]))
        ++end;
      const double value = kernels::to_real(row[first]) * voxels.slope + voxels.intercept;
      if (value != 0 && !std::isnan(value)) visit(value, first, end);
    }
  });
}

std::map<int64_t, RegionSums> sum_regions(const VolumeInfo& volume, const kernels::Voxels& voxels,
                                          const Progress& progress) {
  const RunMeasurer measure(volume);
  const auto slices = static_cast<size_t>(voxels.dims.z);
  const auto parts = map_chunks(slices, slices / index_tasks + 1, [&](size_t first_slice, size_t end_slice) {
    std::unordered_map<int64_t, RegionSums> sums;
    for (auto z = static_cast<int>(first_slice); std::cmp_less(z, end_slice); ++z) {
      progress.check();
      for (int y = 0; y < voxels.dims.y; ++y) {
        for_each_label_run(voxels, y, z, [&](double value, int first, int end) {
          if (value != std::floor(value) || std::abs(value) >= 0x1p53) {
            throw InputError(
                volume.input_name(),
                fmt::format("voxel {},{},{} holds {:.7g}, and a label is a whole number below 2^53", first, y,
                            z, value));
          }
          sums[static_cast<int64_t>(value)].add(measure({first, y, z}, {end, y + 1, z + 1}));
        });
      }
    }
    return sums;
  });
  std::map<int64_t, RegionSums> all;
  for (const auto& part : parts) {
    for (const auto& [id, sums] : part) all[id].add(sums);
  }
  return all;
}

ScalarType code_type_of_size(size_t bytes) {
  if (bytes == 1) return ScalarType::u8;
  return bytes == 2 ? ScalarType::u16 : ScalarType::u32;
}

}  // namespace

LabelIndex::LabelIndex(const VolumeInfo& volume, const FrameVoxels& frame, const Progress& progress) {
  const kernels::Voxels& voxels = frame.voxels();
  const glm::dvec3 origin(volume.index_to_world[3]);
  const double voxel_volume = std::abs(glm::determinant(glm::dmat3(volume.index_to_world)));
  for (const auto& [id, sums] : sum_regions(volume, voxels, progress)) {
    regions_.push_back({id,
                        static_cast<uint32_t>(id),
                        sums.voxels,
                        sums.size * voxel_volume,
                        volume.index_to_world * glm::dvec4(sums.moment / sums.size, 1),
                        {origin + sums.low, origin + sums.high}});
  }
  const bool are_plain = is_integer(voxels.type) && voxels.slope == 1 && voxels.intercept == 0;
  if (are_plain &&
      (regions_.empty() || (regions_.front().id > 0 && regions_.back().id <= greatest_plain_code))) {
    bytes_ = frame.bytes();
    codes_ = {voxels.data, code_type_of_size(kernels::size_of(voxels.type)), voxels.dims};
  } else {
    renumber(voxels, progress);
  }
}

void LabelIndex::renumber(const kernels::Voxels& voxels, const Progress& progress) {
  for (size_t index = 0; index < regions_.size(); ++index)
    regions_[index].code = static_cast<uint32_t>(index + 1);
  const size_t size = std::bit_ceil<size_t>((std::bit_width(regions_.size()) + 7) / 8);
  const kernels::Int3 dims = voxels.dims;
  const std::shared_ptr<std::byte[]> bytes = os::allocate_large(size * dims.x * dims.y * dims.z);
  codes_ = {bytes.get(), code_type_of_size(size), dims};
  for_each_chunk(dims.z, 1, [&](size_t slice, size_t /*end*/) {
    progress.check();
    const auto z = static_cast<int>(slice);
    kernels::with_code_type(codes_.type, [&]<class Code>(Code) {
      for (int y = 0; y < dims.y; ++y) {
        Code* const row = reinterpret_cast<Code*>(bytes.get()) + kernels::BrickGrid{dims}.offset({0, y, z});
        std::fill_n(row, dims.x, Code{});
        for_each_label_run(voxels, y, z, [&](double value, int first, int end) {
          std::fill(row + first, row + end, static_cast<Code>(find(static_cast<int64_t>(value))->code));
        });
      }
    });
  });
  bytes_ = bytes;
}

const LabelRegion* LabelIndex::find(int64_t id) const {
  const auto found = std::ranges::lower_bound(regions_, id, {}, &LabelRegion::id);
  return found != regions_.end() && found->id == id ? &*found : nullptr;
}

const LabelRegion* LabelIndex::find_code(uint32_t code) const {
  const auto found = std::ranges::lower_bound(regions_, code, {}, &LabelRegion::code);
  return found != regions_.end() && found->code == code ? &*found : nullptr;
}

uint32_t LabelIndex::code_at(const glm::ivec3& voxel) const {
  return kernels::code_at(codes_.data, codes_.type, codes_.dims, {voxel.x, voxel.y, voxel.z});
}

void LabelIndex::read_row(int y, int z, std::vector<uint32_t>& codes) const {
  kernels::with_code_type(codes_.type, [&]<class Code>(Code) {
    const Code* const row =
        static_cast<const Code*>(codes_.data) + kernels::BrickGrid{codes_.dims}.offset({0, y, z});
    codes.assign(row, row + codes_.dims.x);
  });
}

}  // namespace isolens
