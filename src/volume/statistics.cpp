#include "volume/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <span>

#include "base/chunks.h"

namespace isolens {
namespace {

/// The sum of this many 16-bit values fits in 32 bits.
constexpr size_t chunk_size = 1 << 15;

/// Doubles are summed at this scale when their plain sum overflows.
constexpr double overflow_scale = 0x1p-64;

struct Tally {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double sum = 0;
  uint64_t count = 0;

  void add(const Tally& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    sum += other.sum;
    count += other.count;
  }
};

template <std::integral Stored>
Tally tally(std::span<const Stored> values, double scale) {
  Stored min = values.front();
  Stored max = min;
  // A chunk of 16-bit values cannot overflow 32 bits, and narrow sums vectorise better.
  std::conditional_t<sizeof(Stored) <= 2, int32_t, int64_t> sum = 0;
  for (const Stored value : values) {
    min = kernels::smaller(value, min);
    max = kernels::larger(value, max);
    sum += value;
  }
  return {static_cast<double>(min), static_cast<double>(max), static_cast<double>(sum) * scale,
          values.size()};
}

template <class Stored>
Tally tally_finite(std::span<const Stored> values, double scale) {
  Tally total;
  for (const Stored stored : values) {
    const double value = kernels::to_real(stored);
    if (std::isfinite(value)) total.add({value, value, value * scale, 1});
  }
  return total;
}

/// Hopes for finite values, in lanes that the compiler can vectorise; the sum tells if there was another.
template <class Stored>
Tally tally(std::span<const Stored> values, double scale) {
  constexpr size_t lanes = 64;
  std::array<kernels::RealFor<Stored>, lanes> min;
  min.fill(kernels::to_real(values.front()));
  auto max = min;
  std::array<double, lanes> sum{};
  const size_t rounds = values.size() / lanes;
  for (size_t round = 0; round < rounds; ++round) {
    for (size_t lane = 0; lane < lanes; ++lane) {
      const auto value = kernels::to_real(values[round * lanes + lane]);
      min[lane] = kernels::smaller(value, min[lane]);
      max[lane] = kernels::larger(value, max[lane]);
      sum[lane] += value;
    }
  }
  Tally total = tally_finite(values.subspan(rounds * lanes), scale);
  if (rounds == 0) return total;
  for (size_t lane = 0; lane < lanes; ++lane) total.add({min[lane], max[lane], sum[lane] * scale, rounds});
  return std::isfinite(total.sum) ? total : tally_finite(values, scale);
}

Tally tally_frame(const kernels::Voxels& voxels, double scale, const Progress& progress) {
  const size_t count = static_cast<size_t>(voxels.dims.x) * voxels.dims.y * voxels.dims.z;
  const auto chunks = map_chunks(count, chunk_size, [&](size_t first, size_t end) {
    progress.check();
    return kernels::with_stored_type(voxels.type, [&]<class Stored>(Stored) {
      return tally(std::span(static_cast<const Stored*>(voxels.data) + first, end - first), scale);
    });
  });
  Tally total;
  for (const Tally& chunk : chunks) total.add(chunk);
  return total;
}

}  // namespace

Statistics compute_statistics(const kernels::Voxels& voxels, const Progress& progress) {
  const Tally total = tally_frame(voxels, 1, progress);
  if (total.count == 0) return {};
  const auto count = static_cast<double>(total.count);
  const double mean = std::isfinite(total.sum)
                          ? total.sum / count
                          : tally_frame(voxels, overflow_scale, progress).sum / count / overflow_scale;
  const auto value = [&](double stored) { return stored * voxels.slope + voxels.intercept; };
  return {.min = std::min(value(total.min), value(total.max)),
          .max = std::max(value(total.min), value(total.max)),
          .mean = value(std::clamp(mean, total.min, total.max)),
          .finite_count = total.count};
}

Statistics combined(const std::vector<Statistics>& parts) {
  Statistics whole;
  for (const Statistics& part : parts) {
    if (part.finite_count == 0) continue;
    whole.min = whole.finite_count == 0 ? part.min : std::min(whole.min, part.min);
    whole.max = whole.finite_count == 0 ? part.max : std::max(whole.max, part.max);
    whole.finite_count += part.finite_count;
    const double share = static_cast<double>(part.finite_count) / static_cast<double>(whole.finite_count);
    whole.mean = std::lerp(whole.mean, part.mean, share);
  }
  return whole;
}

}  // namespace isolens
