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

double share_of(const Values& values, double value) {
  return static_cast<double>(std::ranges::equal_range(values, value).size()) /
         static_cast<double>(values.size());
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
  // Tissue that fills the volume: nothing is as dark as a background, and the longer tail is the lower one.
  const double peak = unit(quantile(values, 0.5));
  if (has_one_class && values.front() > 0 && peak > 0.6) {
    best.level = std::min(best.level, quantile(values, 0.25));
    return best;
  }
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

  if (survey.is_whole && survey.flatness > 0.2 && (range.min == 0 || range.min == 1)) {
    if (const auto labels = find_labels(voxels); labels.size() > 1) return surface_for_each(labels);
  }

  const double lowest_raised = *std::ranges::upper_bound(values, range.min);
  const bool is_like_mask = survey.flatness > 0.5 && share_of(values, range.min) > 0.25 && survey.is_whole;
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
