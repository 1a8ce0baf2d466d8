#include "core/first_level.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/scramble.h"

namespace isolens {
namespace {

constexpr size_t probe_count = 1 << 16;

/// Ascending, and not empty.
using Values = std::vector<double>;

/// Voxels from all over one frame, which stand in for the whole.
struct Survey {
  Values values;
  /// Of the voxels above the minimum, the share that equal their diagonal neighbour.
  double flatness = 0;
  bool is_whole = true;
};

/// A level, and how far it may move to become a rounder number.
struct Estimate {
  double level = 0;
  double tolerance = 0;
};

double value_at(const Volume& volume, size_t voxel) {
  const double stored = kernels::with_stored_type(volume.type, [&]<class Stored>(Stored) -> double {
    return kernels::to_real(reinterpret_cast<const Stored*>(volume.data.get())[voxel]);
  });
  return stored * volume.slope + volume.intercept;
}

Survey take_survey(const Volume& volume, int frame, const Statistics& range) {
  const size_t count = volume.voxels_per_frame();
  const size_t start = count * static_cast<size_t>(frame);
  const size_t stride = (count + probe_count - 1) / probe_count;
  const size_t diagonal = static_cast<size_t>(volume.dims.x) * (static_cast<size_t>(volume.dims.y) + 1) + 1;
  // With the extremes in, the smallest speck in an empty volume is found.
  Survey survey{.values = {range.min, range.max}};
  double raised = 0;
  double flat = 0;
  for (size_t first = 0; first < count; first += stride) {
    const size_t voxel = first + scramble(first) % std::min(stride, count - first);
    const double value = value_at(volume, start + voxel);
    if (!std::isfinite(value)) continue;
    survey.values.push_back(value);
    if (value == range.min) continue;
    ++raised;
    if (value == value_at(volume, start + (voxel + diagonal) % count)) ++flat;
  }
  std::ranges::sort(survey.values);
  survey.flatness = raised > 0 ? flat / raised : 1;
  survey.is_whole =
      std::ranges::all_of(survey.values, [](double value) { return value == std::floor(value); });
  return survey;
}

double quantile(const Values& values, double fraction) {
  return values[static_cast<size_t>(fraction * static_cast<double>(values.size() - 1))];
}

double share_of(const Values& values, double value) {
  return static_cast<double>(std::ranges::equal_range(values, value).size()) /
         static_cast<double>(values.size());
}

/// Padding is one value far from all others: -3024 outside a CT's field of view, or 1e20 for "no data".
/// Zero is a background and not padding, and the maximum may be mere saturation unless it is very far.
void remove_padding(Values& values) {
  const auto first = std::ranges::upper_bound(values, values.front());
  const auto end = std::ranges::lower_bound(values, values.back());
  if (end - first < 100) return;
  const Values rest(first, end);
  const double spread = quantile(rest, 0.99) - rest.front();
  if (spread == 0) return;
  const bool is_padded_below = values.front() != 0 && rest.front() - values.front() > spread / 4;
  const bool is_padded_above = values.back() - rest.back() > spread * 10;
  values = Values(is_padded_below ? first : values.begin(), is_padded_above ? end : values.end());
}

/// For a scan whose background was set to zero, such as a brain without its skull. A level in the gap would
/// show the mask's steps, and one a little inside the values shows the object.
std::optional<Estimate> inside_masked_scan(const Values& values) {
  const Values object(std::ranges::upper_bound(values, 0.0), values.end());
  if (values.front() != 0 || share_of(values, 0) < 0.25 || object.size() < 100) return std::nullopt;
  const double gap = object.front();
  const double spread = quantile(object, 0.99) - gap;
  if (gap < spread / 4 || gap > spread * 1.5) return std::nullopt;
  return Estimate{quantile(object, 0.15), spread / 16};
}

/// Pulls in both tails, so that a few hot voxels or a metal implant do not decide the level.
void clip_tails(Values& values) {
  const Values raised(std::ranges::upper_bound(values, values.front()), values.end());
  const double low = quantile(values, 0.002);
  const double high = quantile(raised, 0.995);
  if (low == high) return;
  for (double& value : values) value = std::clamp(value, low, high);
}

/// Otsu's rule: the split that leaves the least variance within the two classes.
Estimate split_in_two(Values values) {
  if (values.front() == values.back()) return {values.front(), 0};
  clip_tails(values);
  // Halves cannot overflow, whatever the values' scale.
  const double half_range = values.back() / 2 - values.front() / 2;
  const auto unit = [&](double value) { return (value / 2 - values.front() / 2) / half_range; };
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += unit(value);
    squares += unit(value) * unit(value);
  }

  Estimate best{std::midpoint(values.front(), values.back()), 0};
  double best_between = 0;
  double lower_sum = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    lower_sum += unit(values[i - 1]);
    if (values[i] == values[i - 1]) continue;
    const auto lower = static_cast<double>(i);
    const double contrast = (sum - lower_sum) / (count - lower) - lower_sum / lower;
    const double between = lower * (count - lower) / count * contrast * contrast;
    if (between <= best_between) continue;
    best_between = between;
    best = {std::midpoint(values[i - 1], values[i]), contrast * half_range / 16};
  }

  // Splitting a single bell curve explains 64% of its variance. That level would run through the noise.
  const bool has_one_class = best_between < 0.68 * (squares - sum * sum / count);
  // The middle half of a bell curve spans 1.35 deviations, so this is three above its peak.
  const double above_noise = quantile(values, 0.5) + (quantile(values, 0.75) - quantile(values, 0.25)) * 2.2;
  const double raised = std::min(above_noise, quantile(values, 0.99));
  if (has_one_class && raised < values.back()) best.level = std::max(best.level, raised);
  return best;
}

/// Most values are near zero, with tails of a similar reach on both sides, and longer than noise's.
bool swings_about_zero(const Values& values) {
  const double below = -quantile(values, 0.001);
  const double above = quantile(values, 0.999);
  const double nearer = std::min(below, above);
  const double middle_half = quantile(values, 0.75) - quantile(values, 0.25);
  return nearer > std::max(below, above) / 3 && nearer > middle_half * 4 &&
         std::abs(quantile(values, 0.5)) < nearer / 50;
}

double with_digits(double value, int digits) {
  std::array<char, 32> text{};
  const auto end =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific, digits - 1);
  std::from_chars(text.data(), end.ptr, value);
  return value;
}

double roundest(const Estimate& estimate, const Statistics& range) {
  const auto is_near = [&](double level) {
    return std::abs(level - estimate.level) <= estimate.tolerance && level > range.min && level < range.max;
  };
  if (is_near(0)) return 0;
  for (int digits = 1; digits < 17; ++digits) {
    if (is_near(with_digits(estimate.level, digits))) return with_digits(estimate.level, digits);
  }
  return estimate.level;
}

/// Moves a level off the values origin + n * step by appending a 5 to it. On one, faces would have no area.
double between_steps(double level, double origin, double step, const Statistics& range) {
  const auto is_on_step = [&](double value) {
    return std::abs(std::remainder((value - origin) / step, 1.0)) < 0.01;
  };
  if (!is_on_step(level)) return level;
  double nudge = 0.5;
  while (nudge > 0.9 * step) nudge /= 10;
  if (level + nudge >= range.max) nudge = -nudge;
  const double moved = with_digits(level + nudge, 15);
  return is_on_step(moved) ? level + std::copysign(step / 2, nudge) : moved;
}

}  // namespace

std::vector<SuggestedSurface> suggest_surfaces(const Volume& volume, int frame, const Statistics& range) {
  const bool is_integer =
      volume.type != ScalarType::f16 && volume.type != ScalarType::f32 && volume.type != ScalarType::f64;
  Survey survey = take_survey(volume, frame, range);
  Values& values = survey.values;
  const auto level_for = [&](const Estimate& estimate) {
    const double level = roundest(estimate, range);
    if (is_integer) return between_steps(level, volume.intercept, std::abs(volume.slope), range);
    return survey.is_whole ? between_steps(level, 0, 1, range) : level;
  };
  if (range.min == range.max) return {{.level = level_for({range.min, 0})}};

  const double lowest_raised = *std::ranges::upper_bound(values, range.min);
  const bool is_label_map = survey.flatness > 0.5 && share_of(values, range.min) > 0.25 && survey.is_whole;
  if (lowest_raised == range.max || (is_label_map && range.min == 0)) {
    return {{.level = level_for({std::midpoint(range.min, lowest_raised), 0})}};
  }

  if (const auto estimate = inside_masked_scan(values)) return {{.level = level_for(*estimate)}};
  remove_padding(values);
  if (survey.is_whole || !swings_about_zero(values)) return {{.level = level_for(split_in_two(values))}};

  for (double& value : values) value = std::abs(value);
  std::ranges::sort(values);
  const Estimate magnitude = split_in_two(values);
  return {{level_for(magnitude), Inside::above, positive_colour},
          {level_for({-magnitude.level, magnitude.tolerance}), Inside::below, negative_colour}};
}

}  // namespace isolens
