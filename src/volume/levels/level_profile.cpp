#include "volume/levels/level_profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <limits>

#include "base/chunks.h"
#include "base/scramble.h"

namespace isolens {
namespace {

/// The binary search needs one less than a power of two.
constexpr size_t most_levels = 255;
/// More voxels than this would take longer and not change the curves visibly.
constexpr size_t most_voxels = size_t{1} << 23;
/// The rows are shared among this many tasks, each with a tally of its own.
constexpr size_t profile_tasks = 64;
/// Where every cell has been taken away again, rounding leaves a trace of up to this share of the largest
/// area.
constexpr double rounding_trace = 1e-10;

/// A constant volume gets a range of at least this share of its value on each side.
constexpr double constant_margin = 1.0 / 1024;
/// The bulk of the values lies between these quantiles, which mean little with fewer values than this.
constexpr double bulk_start = 0.001;
constexpr double bulk_end = 0.999;
constexpr size_t least_bulk_values = 1000;
/// A tail that is longer than this share of the bulk is cut down to the second share.
constexpr double longest_tail = 0.3;
constexpr double cut_tail = 0.15;
/// The axis is logarithmic if it reaches this many times as far as the median size of continuous values, or
/// the second number of times as far as both that and the level.
constexpr double reach_over_median = 50;
constexpr double reach_over_level = 25;
/// The knee lies below the level by a factor between these, so that the level has decades below it.
constexpr double nearest_knee = 4;
constexpr double farthest_knee = 300;
/// A logarithmic axis has room for the tails, up to this many times as far as a linear one would reach.
constexpr double logarithmic_reach = 30;
/// A level below this share of the range is zero but for rounding.
constexpr double negligible_level = 1e-30;

/// The result is halved, so that the difference of any two finite values is finite.
double warp(double value, double knee) { return (knee > 0 ? std::asinh(value / knee) : value) / 2; }

std::vector<double> levels_across(const LevelRange& range, const Survey& survey) {
  const auto between_steps = [&](double level, double margin) {
    if (survey.step == 0) return level;
    return survey.origin + (std::floor((level - survey.origin) / survey.step + margin) + 0.5) * survey.step;
  };
  std::vector<double> levels{between_steps(range.min, -0.5)};
  // Bins that held two steps and three by turns would make a comb of the histogram.
  const bool is_even = survey.step > 0 && range.knee == 0;
  const double width =
      is_even ? std::ceil((range.max - range.min) / survey.step / (most_levels - 2)) * survey.step : 0;
  for (size_t i = 1; i < most_levels && levels.back() <= range.max; ++i) {
    const auto steps = static_cast<double>(i);
    const double level = is_even ? levels.front() + width * steps
                                 : between_steps(range.value_at(steps / (most_levels - 1)), 0);
    if (level > levels.back()) levels.push_back(level);
  }
  return levels;
}

/// Holds sums over some rows of voxels. Areas and gradients hold the change from the level before.
class Tally {
 public:
  Tally() = default;
  Tally(const Volume& volume, const std::vector<double>& levels)
      : to_gradient_(glm::transpose(glm::inverse(glm::dmat3(volume.index_to_world))) / 4.0),
        reach_(levels.back() - levels.front()) {
    levels_.fill(std::numeric_limits<double>::infinity());
    std::ranges::copy(levels, levels_.begin());
  }

  void add_voxels(std::span<const double> row) {
    for (const double value : row) {
      if (!std::isfinite(value)) continue;
      Sums& bin = sums[bin_of(value)];
      ++bin.count;
      (value > 0 ? bin.positive : bin.negative) += std::abs(value);
    }
  }

  /// Adds the cells between four rows: at y and y + 1 of one slice, and then of the next. By the co-area
  /// formula, a cell's area, summed over all levels, is its volume times its gradient. That is shared evenly
  /// among the levels that cross it.
  void add_cells(const std::array<std::vector<double>, 4>& rows) {
    Face last = face_at(rows, 0);
    for (size_t x = 1; x < rows[0].size(); ++x) {
      const Face face = face_at(rows, x);
      const double low = std::min(last.low, face.low);
      const double high = std::max(last.high, face.high);
      const glm::dvec3 change = change_across(last, face);
      last = face;
      if (low == high || !std::isfinite(change.x)) continue;
      const size_t first = bin_of(low);
      if (high <= levels_[first]) continue;
      const size_t end = bin_of(high);
      const double area = glm::length(to_gradient_ * (change / (high - low)));
      // Beside padding, a gradient would swamp the others' digits.
      const double gradient =
          area * (std::min(high, levels_[end - 1] + reach_) - std::max(low, levels_[first] - reach_));
      sums[first].area += area;
      sums[end].area -= area;
      sums[first].gradient += area * gradient;
      sums[end].gradient -= area * gradient;
    }
  }

  struct Sums {
    double count = 0, positive = 0, negative = 0, area = 0, gradient = 0;
  };
  std::array<Sums, most_levels + 1> sums{};

 private:
  struct Face {
    glm::dvec4 corners;
    double low, high;
  };

  static Face face_at(const std::array<std::vector<double>, 4>& rows, size_t x) {
    const double a = rows[0][x];
    const double b = rows[1][x];
    const double c = rows[2][x];
    const double d = rows[3][x];
    return {{a, b, c, d}, std::min(std::min(a, b), std::min(c, d)), std::max(std::max(a, b), std::max(c, d))};
  }

  /// Sums a cell's four edges along each axis. In noise they point both ways, and must not cancel.
  static glm::dvec3 change_across(const Face& left, const Face& right) {
    const auto total = [](const glm::dvec4& edges) {
      const glm::dvec4 sizes = glm::abs(edges);
      return std::copysign((sizes.x + sizes.y) + (sizes.z + sizes.w),
                           (edges.x + edges.y) + (edges.z + edges.w));
    };
    const glm::dvec4& p = left.corners;
    const glm::dvec4& q = right.corners;
    return {total(q - p), total({p.y - p.x, p.w - p.z, q.y - q.x, q.w - q.z}),
            total({p.z - p.x, p.w - p.y, q.z - q.x, q.w - q.y})};
  }

  /// Counts the levels that lie below the value.
  size_t bin_of(double value) const {
    size_t bin = 0;
    for (size_t step = (most_levels + 1) / 2; step > 0; step /= 2)
      bin += static_cast<size_t>(levels_[bin + step - 1] < value) * step;
    return bin;
  }

  glm::dmat3 to_gradient_{1};
  std::array<double, most_levels + 1> levels_{};
  double reach_ = 0;
};

}  // namespace

double LevelRange::position_of(double value) const {
  const double start = warp(min, knee);
  const double length = warp(max, knee) - start;
  return length > 0 ? (warp(value, knee) - start) / length : 0.5;
}

double LevelRange::value_at(double position) const {
  const double warped = std::lerp(warp(min, knee), warp(max, knee), position) * 2;
  return knee > 0 ? std::sinh(warped) * knee : warped;
}

LevelRange useful_range(const Volume& volume, const Survey& survey) {
  SortedValues values = survey.values;
  remove_padding(values);
  const LevelRange whole{values.front(), values.back()};
  if (whole.min == whole.max) {
    const double margin = std::max(1.0, std::abs(whole.min) * constant_margin);
    return {whole.min - margin, whole.max + margin};
  }
  // A plain background, however much of the volume it fills, has no say.
  const auto [first, end] = std::ranges::equal_range(values, quantile(values, 0.5));
  if (std::ssize(values) - (end - first) > 1) values.erase(first + 1, end);

  const LevelRange bulk{quantile(values, bulk_start), quantile(values, bulk_end)};
  const std::vector<SuggestedSurface> suggested = volume.suggested_surfaces();
  const bool are_labels = suggested.front().inside == Inside::label;
  if (bulk.min == bulk.max || values.size() < least_bulk_values || are_labels) return whole;
  LevelRange range{whole.min < bulk.value_at(-longest_tail) ? bulk.value_at(-cut_tail) : whole.min,
                   whole.max > bulk.value_at(1 + longest_tail) ? bulk.value_at(1 + cut_tail) : whole.max};

  const double level = std::abs(suggested.front().level);
  const double reach = std::max(-range.min, range.max);
  for (double& value : values) value = std::abs(value);
  std::ranges::sort(values);
  const double usual = quantile(values, 0.5);
  if (survey.step == 0 && level > 0 && usual < reach / reach_over_median) {
    // Signed values share the axis, so each side gets fewer decades.
    const bool is_signed = std::min(-range.min, range.max) > level / 2;
    range.knee =
        is_signed ? level / nearest_knee : std::clamp(usual, level / farthest_knee, level / nearest_knee);
    const double farthest = logarithmic_reach * reach;
    range.max = std::min(whole.max, farthest);
    if (is_signed) range.min = std::max(whole.min, -farthest);
  } else if (level > reach * negligible_level && level < reach / reach_over_level &&
             usual < reach / reach_over_level && range.min > -level) {
    range.knee = level / 2;
  }
  for (const SuggestedSurface& surface : suggested) {
    range.min = std::min(range.min, surface.level);
    range.max = std::max(range.max, surface.level);
  }
  return range;
}

LevelProfile profile_levels(const Volume& volume, int frame, const Survey& survey, const LevelRange& range,
                            Progress& progress) {
  LevelProfile profile{.levels = levels_across(range, survey)};
  const glm::vec<3, size_t> dims = volume.dims;
  const size_t row_count = dims.y * dims.z;
  const size_t stride = std::min(volume.voxels_per_frame() / (most_voxels + 1) + 1, row_count);
  const size_t taken = row_count / stride;
  const FrameVoxels held = volume.load_frame(frame, progress);
  const auto parts = map_chunks(taken, taken / profile_tasks + 1, [&](size_t first, size_t end) {
    Tally tally(volume, profile.levels);
    std::array<std::vector<double>, 4> rows;
    rows.fill(std::vector<double>(dims.x));
    for (size_t i = first; i < end; ++i) {
      progress.check();
      const size_t row = i * stride + scramble(i) % stride;
      read_values(held.voxels(), row * dims.x, rows[0]);
      tally.add_voxels(rows[0]);
      if (row % dims.y + 1 == dims.y || row / dims.y + 1 == dims.z) continue;
      for (size_t other = 1; other < 4; ++other)
        read_values(held.voxels(), (row + other % 2 + other / 2 * dims.y) * dims.x, rows[other]);
      tally.add_cells(rows);
    }
    return tally.sums;
  });

  const double rows_each = static_cast<double>(row_count) / static_cast<double>(taken);
  const double cell_volume = std::abs(glm::determinant(glm::dmat3(volume.index_to_world)));
  double area = 0;
  double gradient = 0;
  double largest_area = 0;
  for (size_t bin = 0; bin <= profile.levels.size(); ++bin) {
    Tally::Sums total;
    for (const auto& part : parts) {
      total.count += part[bin].count;
      total.positive += part[bin].positive;
      total.negative += part[bin].negative;
      area += part[bin].area;
      gradient += part[bin].gradient;
    }
    profile.counts.push_back(total.count * rows_each);
    profile.positive_sums.push_back(total.positive * rows_each);
    profile.negative_sums.push_back(total.negative * rows_each);
    if (bin == profile.levels.size()) break;
    largest_area = std::max(largest_area, area);
    const bool is_empty = area <= largest_area * rounding_trace;
    profile.areas.push_back(is_empty ? 0 : area * cell_volume * rows_each);
    profile.gradients.push_back(is_empty ? 0 : std::max(gradient, 0.0) / area);
  }
  return profile;
}

}  // namespace isolens
