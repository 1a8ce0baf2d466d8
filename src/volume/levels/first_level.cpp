#include "volume/levels/first_level.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "volume/label_map.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

using Values = SortedValues;
using Estimate = LevelEstimate;

/// A value that fills this share of the volume is its background.
constexpr double background_share = 0.25;
/// An estimate may move by this share of its contrast to become a rounder number.
constexpr double rounding_share = 1.0 / 16;
/// Values up to this quantile are the bulk, and those beyond it may be hot voxels.
constexpr double bulk_quantile = 0.99;
/// Labels are looked for, which takes a pass over the frame, once this share of voxels equal their neighbour.
constexpr double least_label_flatness = 0.2;
/// In a mask, most voxels that are set equal their neighbour.
constexpr double least_mask_flatness = 0.5;

double share_of(const Values& values, double value) {
  return static_cast<double>(std::ranges::equal_range(values, value).size()) /
         static_cast<double>(values.size());
}

/// Suits a scan whose background was set to zero, such as a brain without its skull. A level in the gap would
/// show the mask's steps, and one a little inside the values shows the object.
std::optional<Estimate> inside_masked_scan(const Values& values) {
  constexpr size_t least_object_values = 100;
  // In spreads of the object, a narrower gap is an ordinary background, and a wider one is that of a mask.
  constexpr double least_gap = 0.25;
  constexpr double most_gap = 1.5;
  constexpr double level_quantile = 0.15;
  const Values object(std::ranges::upper_bound(values, 0.0), values.end());
  if (values.front() != 0 || share_of(values, 0) < background_share || object.size() < least_object_values)
    return std::nullopt;
  const double gap = object.front();
  const double spread = quantile(object, bulk_quantile) - gap;
  if (gap < spread * least_gap || gap > spread * most_gap) return std::nullopt;
  return Estimate{quantile(object, level_quantile), spread * rounding_share};
}

/// Pulls in both tails, so that a few hot voxels or a metal implant do not decide the level.
void clip_tails(Values& values) {
  constexpr double lowest_kept = 0.002;
  constexpr double highest_kept = 0.995;
  const Values raised(std::ranges::upper_bound(values, values.front()), values.end());
  const double low = quantile(values, lowest_kept);
  const double high = quantile(raised, highest_kept);
  if (low == high) return;
  for (double& value : values) value = std::clamp(value, low, high);
}

/// Otsu's rule takes the split that leaves the least variance within the two classes.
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
    best = {std::midpoint(values[i - 1], values[i]), contrast * half_range * rounding_share};
  }

  // Splitting a single bell curve explains 64% of its variance. That level would run through the noise.
  constexpr double least_explained_share = 0.68;
  const bool has_one_class = best_between < least_explained_share * (squares - sum * sum / count);
  // Where tissue fills the volume, nothing is as dark as a background, and the peak lies high in the range.
  constexpr double least_tissue_peak = 0.6;
  const double peak = unit(quantile(values, 0.5));
  if (has_one_class && values.front() > 0 && peak > least_tissue_peak) {
    best.level = std::min(best.level, quantile(values, 0.25));
    return best;
  }
  // The middle half of a bell curve spans 1.35 deviations, so this many of them make three deviations.
  constexpr double noise_reach = 2.2;
  const double above_noise =
      quantile(values, 0.5) + (quantile(values, 0.75) - quantile(values, 0.25)) * noise_reach;
  const double raised = std::min(above_noise, quantile(values, bulk_quantile));
  if (has_one_class && raised < values.back()) best.level = std::max(best.level, raised);
  return best;
}

/// Most values are near zero, with tails of a similar reach on both sides, and longer than noise's.
bool swings_about_zero(const Values& values) {
  constexpr double lower_tail = 0.001;
  constexpr double upper_tail = 0.999;
  // One tail may be this many times as long as the other.
  constexpr double most_imbalance = 3;
  // The tails of noise reach 2.3 times as far as its middle half is wide.
  constexpr double least_tail_length = 4;
  // The tails are at least this many times as far from zero as the median is.
  constexpr double least_tail_over_median = 50;
  const double below = -quantile(values, lower_tail);
  const double above = quantile(values, upper_tail);
  const double nearer = std::min(below, above);
  const double middle_half = quantile(values, 0.75) - quantile(values, 0.25);
  return nearer > std::max(below, above) / most_imbalance && nearer > middle_half * least_tail_length &&
         std::abs(quantile(values, 0.5)) < nearer / least_tail_over_median;
}

std::vector<SuggestedSurface> surface_for_each(const std::vector<double>& labels) {
  std::vector<SuggestedSurface> surfaces;
  for (const Colour colour : distinct_colours(labels.size()))
    surfaces.push_back({labels[surfaces.size()], Inside::label, colour});
  return surfaces;
}

}  // namespace

std::vector<SuggestedSurface> suggest_surfaces(const kernels::Voxels& voxels, const Statistics& range) {
  Survey survey = take_survey(voxels, range);
  Values& values = survey.values;
  const auto level_for = [&](const Estimate& estimate) { return survey.round_level(estimate); };
  if (range.min == range.max) return {{.level = level_for({range.min, 0})}};

  if (survey.is_whole && survey.flatness > least_label_flatness && (range.min == 0 || range.min == 1)) {
    if (const auto labels = find_labels(voxels); labels.size() > 1) return surface_for_each(labels);
  }

  const double lowest_raised = *std::ranges::upper_bound(values, range.min);
  const bool is_like_mask = survey.flatness > least_mask_flatness &&
                            share_of(values, range.min) > background_share && survey.is_whole;
  if (lowest_raised == range.max || (is_like_mask && range.min == 0)) {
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
