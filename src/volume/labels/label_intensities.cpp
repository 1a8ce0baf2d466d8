#include "volume/labels/label_intensities.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/chunks.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "volume/positions.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

constexpr size_t intensity_tasks = 32;

struct Moments {
  uint64_t count = 0;
  double mean = 0;
  /// This sums the squared distances from the mean, which a large offset of the values does not spoil.
  double spread = 0;
  double min = HUGE_VAL, max = -HUGE_VAL;
  glm::ivec3 at_min{0}, at_max{0};
  uint64_t zeros = 0;

  void add(const Moments& later) {
    const double step = later.mean - mean;
    const double share = static_cast<double>(later.count) / static_cast<double>(count + later.count);
    spread += later.spread + step * step * static_cast<double>(count) * share;
    mean += step * share;
    count += later.count;
    zeros += later.zeros;
    if (later.min < min) std::tie(min, at_min) = std::pair(later.min, later.at_min);
    if (later.max > max) std::tie(max, at_max) = std::pair(later.max, later.at_max);
  }
};

/// Returns NaN beyond the outer voxels' faces.
double value_between_voxels(const kernels::Voxels& voxels, glm::dvec3 place) {
  // Headers hold floats, so two files of one grid may differ by this many voxels.
  constexpr double rounding = 1e-3;
  const glm::dvec3 last = glm::dvec3(voxels.dims.x, voxels.dims.y, voxels.dims.z) - 1.0;
  if (glm::any(glm::greaterThan(glm::abs(place - last / 2.0), last / 2.0 + 0.5))) return NAN;
  const glm::dvec3 nearest = glm::floor(place + 0.5);
  place = glm::mix(place, nearest, glm::lessThan(glm::abs(place - nearest), glm::dvec3(rounding)));
  place = glm::clamp(place, glm::dvec3(0), last);
  const glm::ivec3 low(place);
  const glm::dvec3 share = place - glm::dvec3(low);
  if (share == glm::dvec3(0)) return kernels::voxel_value(voxels, {low.x, low.y, low.z});
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::dvec3 weights = glm::mix(1.0 - share, share, glm::bvec3(step));
    const double weight = weights.x * weights.y * weights.z;
    if (weight > 0)
      sum += weight * kernels::voxel_value(voxels, {low.x + step.x, low.y + step.y, low.z + step.z});
  }
  return sum;
}

}  // namespace

void LabelIntensity::add(const LabelIntensity& other) {
  if (samples == 0 || other.samples == 0) {
    if (samples == 0) *this = other;
    return;
  }
  const auto moments_of = [](const LabelIntensity& part) {
    return Moments{part.samples, part.mean,
                   part.deviation * part.deviation * static_cast<double>(part.samples), part.min, part.max};
  };
  Moments both = moments_of(*this);
  both.add(moments_of(other));
  *this = {both.count,
           both.mean,
           std::sqrt(both.spread / static_cast<double>(both.count)),
           both.min,
           both.max,
           other.min < min ? other.place_of_min : place_of_min,
           other.max > max ? other.place_of_max : place_of_max,
           zeros + other.zeros};
}

std::optional<double> LabelIntensity::nonzero_mean() const {
  if (zeros == samples) return std::nullopt;
  return mean * (static_cast<double>(samples) / static_cast<double>(samples - zeros));
}

bool is_masked_with_zeros(const Volume& volume, int frame, const Progress& progress) {
  // A mask covers at least a tenth of the voxels.
  constexpr ptrdiff_t least_share_divisor = 10;
  // A dark background has many values just above zero. A mask has far more zeros than those.
  constexpr ptrdiff_t least_spike = 100;
  // Among fewer values than this, zero is a class like the others.
  constexpr size_t least_values = 32;
  if (volume.quantity == Quantity::t_or_z_statistic) return true;
  const Volume& sample = volume.for_guesses();
  const FrameVoxels held = sample.load_frame(frame, progress);
  SortedValues values = take_survey(held.voxels(), sample.statistics(frame, progress)).values;
  const ptrdiff_t zeros = std::ranges::count(values, 0.0);
  const auto next = std::ranges::upper_bound(values, 0.0);
  const ptrdiff_t beside = next == values.end() ? 0 : std::ranges::count(values, *next);
  if (zeros * least_share_divisor < std::ssize(values) || zeros < least_spike * beside) return false;
  return values.size() - std::ranges::unique(values).size() >= least_values;
}

std::vector<LabelIntensity> measure_intensities(const VolumeInfo& labels, const LabelIndex& index,
                                                const Volume& values, int frame, const Progress& progress) {
  const FrameVoxels held = values.load_frame(frame, progress);
  const glm::dmat4 to_values = glm::inverse(values.index_to_world) * labels.index_to_world;
  const bool is_paired = are_paired_by_voxel(labels, values);
  const auto value_at = [&](const glm::ivec3& voxel) {
    if (is_paired) return kernels::voxel_value(held.voxels(), {voxel.x, voxel.y, voxel.z});
    const glm::dvec3 place = to_values * glm::dvec4(even_position(labels, voxel), 1);
    return value_between_voxels(held.voxels(), voxel_at_even_position(values, place));
  };
  const auto add_row = [&](int y, int z, std::span<const uint32_t> codes, auto& sums) {
    Moments* own = nullptr;
    for (int x = 0; x < labels.dims.x; ++x) {
      if (codes[x] == 0) continue;
      if (x == 0 || codes[x] != codes[x - 1]) own = &sums[codes[x]];
      const double value = value_at({x, y, z});
      if (std::isfinite(value))
        own->add({1, value, 0, value, value, {x, y, z}, {x, y, z}, value == 0 ? 1U : 0U});
    }
  };
  const auto slices = static_cast<size_t>(labels.dims.z);
  const auto parts = map_chunks(slices, slices / intensity_tasks + 1, [&](size_t first, size_t end) {
    std::unordered_map<uint32_t, Moments> sums;
    std::vector<uint32_t> codes;
    for (auto z = static_cast<int>(first); std::cmp_less(z, end); ++z) {
      progress.check();
      for (int y = 0; y < labels.dims.y; ++y) {
        index.read_row(y, z, codes);
        add_row(y, z, codes, sums);
      }
    }
    return sums;
  });

  std::vector<Moments> totals(index.regions().size());
  for (const auto& part : parts) {
    for (const auto& [code, moments] : part) {
      if (moments.count > 0) totals[index.find_code(code) - index.regions().data()].add(moments);
    }
  }
  std::vector<LabelIntensity> all;
  all.reserve(totals.size());
  for (const Moments& total : totals) {
    all.push_back({total.count, total.mean, std::sqrt(total.spread / static_cast<double>(total.count)),
                   total.min, total.max, world_position(labels, total.at_min),
                   world_position(labels, total.at_max), total.zeros});
  }
  return all;
}

}  // namespace isolens
