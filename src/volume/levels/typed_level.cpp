#include "volume/levels/typed_level.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include "base/chunks.h"
#include "base/errors.h"
#include "base/lower_case.h"
#include "volume/statistics.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct FrameOf {
  const Volume& volume;
  int frame;
  Progress& progress;
  FrameVoxels held = volume.load_frame(frame, progress);

  /// Folds the finite values into a few copies of `start`, whose parts of the frame never change.
  template <class Total, class Add>
  std::vector<Total> fold(const Total& start, Add add) const {
    constexpr size_t block = 4096;
    constexpr size_t most_parts = 32;
    constexpr size_t least_part_size = 64 * block;
    const size_t count = volume.voxels_per_frame();
    return map_chunks(count, std::max(count / most_parts + 1, least_part_size),
                      [&](size_t first, size_t end) {
                        Total total = start;
                        std::vector<double> values;
                        for (; first < end; first += block) {
                          progress.check();
                          values.resize(std::min(block, end - first));
                          read_values(held.voxels(), first, values);
                          for (const double value : values) {
                            if (std::isfinite(value)) add(total, value);
                          }
                        }
                        return total;
                      });
  }

  Statistics statistics() const { return volume.statistics(frame, progress); }
};

/// Returns an integer that rises with the value.
uint64_t order_of(double value) {
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  return bits >> 63 != 0 ? ~bits : bits | uint64_t{1} << 63;
}

struct Bin {
  double low = infinity;
  double high = -infinity;
  double weight = 0;

  void add(const Bin& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    weight += other.weight;
  }
};

/// Sorts the values times `sign` that lie within `range` into bins. Each weighs its size over `scale`, to
/// `power`.
std::vector<Bin> weigh(const FrameOf& source, double sign, const Bin& range, int power, double scale) {
  constexpr int bin_bits = 14;
  const uint64_t start = order_of(range.low);
  const int shift = std::max(static_cast<int>(std::bit_width(order_of(range.high) - start)) - bin_bits, 0);
  std::vector<Bin> bins(size_t{1} << bin_bits);
  const auto parts = source.fold(bins, [&](std::vector<Bin>& part, double value) {
    value *= sign;
    if (value < range.low || value > range.high) return;
    const double size = power == 0 ? 1 : std::abs(value) / scale;
    part[(order_of(value) - start) >> shift].add({value, value, power == 2 ? size * size : size});
  });
  for (const std::vector<Bin>& part : parts) {
    for (size_t i = 0; i < bins.size(); ++i) bins[i].add(part[i]);
  }
  std::erase_if(bins, [](const Bin& bin) { return bin.low > bin.high; });
  return bins;
}

/// Goes up through the values times `sign` within `range` until they hold `percent` of the weight, and stops
/// halfway to the next value. Each pass narrows the range to one bin, so nothing is copied or sorted.
double level_at_share(const FrameOf& source, double sign, Bin range, int power, double percent) {
  const double scale = std::max(std::abs(range.low), std::abs(range.high));
  double next = range.high;
  std::optional<double> wanted;
  while (range.low < range.high) {
    const std::vector<Bin> bins = weigh(source, sign, range, power, scale);
    if (!wanted) {
      Bin all;
      for (const Bin& bin : bins) all.add(bin);
      // The margin keeps 0.1% of 1000 voxels from becoming a little more than one.
      constexpr double margin = 1e-14;
      wanted = all.weight * percent / 100 * (1 - margin);
    }
    size_t i = 0;
    for (; i + 1 < bins.size() && bins[i].weight < *wanted; ++i) *wanted -= bins[i].weight;
    if (i + 1 < bins.size()) next = bins[i + 1].low;
    range = bins[i];
  }
  return std::midpoint(range.low, next) * sign + 0.0;
}

/// `side` is 1 for a surface that encloses higher values, and -1 for one that encloses lower ones.
double relative_level(const FrameOf& source, LevelUnit unit, double amount, double side) {
  const Statistics values = source.statistics();
  const std::string& name = source.volume.name;
  if (values.finite_count == 0) throw UsageError(fmt::format("{} has no finite value", name));
  if (unit == LevelUnit::sigma) {
    const Spread spread = compute_spread(source.volume, source.frame, source.progress);
    const double level = spread.mean + side * amount * spread.deviation;
    if (!std::isfinite(level)) throw UsageError("so many sigmas are past the range of numbers");
    return level;
  }
  const double outermost = side > 0 ? values.min : -values.max;
  const double innermost = side > 0 ? values.max : -values.min;
  if (unit == LevelUnit::percentile) return level_at_share(source, side, {outermost, innermost}, 0, amount);
  if (innermost <= 0)
    throw UsageError(fmt::format("{} has no {} value to enclose", name, side > 0 ? "positive" : "negative"));
  return level_at_share(source, -side, {-innermost, 0}, unit == LevelUnit::enclosed ? 1 : 2, amount);
}

}  // namespace

std::optional<TypedLevel> parse_level(std::string_view text) {
  const std::string lowered =
      lower_case(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
  for (const Tissue& tissue : tissues) {
    if (lowered == tissue.name) return TypedLevel{tissue.level, LevelUnit::hounsfield};
  }
  double number = 0;
  const auto [end, error] = std::from_chars(lowered.data(), lowered.data() + lowered.size(), number);
  if (error != std::errc() || !std::isfinite(number)) return std::nullopt;
  std::string suffix = lowered.substr(static_cast<size_t>(end - lowered.data()));
  if (suffix.empty()) return TypedLevel{number};
  std::erase(suffix, ' ');

  using enum LevelUnit;
  constexpr auto units = std::to_array<std::pair<std::string_view, LevelUnit>>({
      {"sigma", sigma},
      {"sigmas", sigma},
      {"σ", sigma},
      {"%", percentile},
      {"%enclosed", enclosed},
      {"%squared", enclosed_square},
  });
  for (const auto& [name, unit] : units) {
    if (suffix == name && (unit == sigma || std::abs(number) <= 100)) return TypedLevel{number, unit};
  }
  return std::nullopt;
}

Isolevel resolve_level(const TypedLevel& typed, Inside inside, const Volume& volume, int frame,
                       Progress& progress) {
  if (typed.unit != LevelUnit::value && inside == Inside::label)
    throw UsageError("a label is a plain number");
  if (typed.unit == LevelUnit::hounsfield && !is_in_hounsfield_units(volume)) {
    throw UsageError(fmt::format(
        "{} does not seem to be a CT in Hounsfield units, with air near -1000; if it is one, the level is {}",
        volume.name, typed.number));
  }
  if (typed.unit == LevelUnit::value || typed.unit == LevelUnit::hounsfield) return {typed.number, inside};
  if (volume.follows_view)
    throw UsageError(
        fmt::format("it needs every voxel of {}, which is read only as the view needs it; give a number, or "
                    "choose one resolution",
                    volume.name));
  if (std::signbit(typed.number)) inside = Inside::below;
  const double level = relative_level({volume.for_measures(), frame, progress}, typed.unit,
                                      std::abs(typed.number), inside == Inside::below ? -1 : 1);
  return {level, inside};
}

Spread compute_spread(const Volume& volume, int frame, Progress& progress) {
  if (!volume.cell_spreads.empty()) return volume.cell_spreads.at(frame);
  const FrameOf source{volume, frame, progress};
  const Statistics values = source.statistics();
  // In units of this, no square overflows or vanishes.
  const double scale = values.max / 2 - values.min / 2;
  if (scale == 0) return {values.mean, 0};
  const std::vector<double> sums = source.fold(0.0, [&](double& sum, double value) {
    const double distance = (value / 2 - values.mean / 2) / scale;
    sum += distance * distance;
  });
  const double variance =
      std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(values.finite_count);
  return {values.mean, 2 * std::sqrt(variance) * scale};
}

bool has_air_and_tissue(std::vector<double> values, double offset) {
  // These bands are in Hounsfield units. Little of a body lies in the one between air and soft tissue.
  constexpr std::array air_band{-1100.0, -800.0};
  constexpr std::array tissue_band{-150.0, 150.0};
  constexpr std::array between_band{-600.0, -300.0};
  // Air and tissue each fill at least this share, and this many times as much as what lies between them.
  constexpr double least_air = 0.02;
  constexpr double least_tissue = 0.01;
  constexpr double least_excess = 1.5;

  for (double& value : values) value -= offset;
  // What is below air is padding.
  std::erase_if(values, [&](double value) { return value < air_band[0]; });
  const auto share = [&](const std::array<double, 2>& band) {
    return static_cast<double>(std::ranges::upper_bound(values, band[1]) -
                               std::ranges::lower_bound(values, band[0])) /
           static_cast<double>(values.size());
  };
  const double air = share(air_band);
  const double tissue = share(tissue_band);
  const double between = share(between_band);
  return air > least_air && tissue > least_tissue && air > least_excess * between &&
         tissue > least_excess * between;
}

bool is_in_hounsfield_units(const Volume& volume) {
  constexpr double highest_minimum = -900;
  const Statistics range = volume.statistics();
  if (range.min > highest_minimum || range.max < 0) return false;
  const FrameVoxels first = volume.whole_or_sample().load_frame(0);
  return has_air_and_tissue(take_survey(first.voxels(), range).values, 0);
}

}  // namespace isolens
