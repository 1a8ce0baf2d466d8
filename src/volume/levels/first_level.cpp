#include "volume/levels/first_level.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <optional>

#include "volume/distinct_colours.h"
#include "volume/labels/label_guess.h"
#include "volume/levels/distance_field.h"
#include "volume/levels/typed_level.h"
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
/// A drawing in thin strokes is not that flat, but has no more values than this.
constexpr double most_pen_values = 8;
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

using Surfaces = std::vector<SuggestedSurface>;

/// A sign that has no values as large gets no surface.
Surfaces both_signs(const Survey& survey, const Estimate& size, Colour positive = positive_colour,
                    Colour negative = negative_colour) {
  const SuggestedSurface upper{survey.round_level(size), Inside::above, positive};
  const SuggestedSurface lower{survey.round_level({-size.level, size.tolerance}), Inside::below, negative};
  if (lower.level <= survey.range.min) return {upper};
  if (upper.level >= survey.range.max) return {lower};
  return {upper, lower};
}

/// This is the value that chance passes once in a thousand voxels, which is where maps are usually cut.
double significance_threshold(double degrees_of_freedom) {
  constexpr double z = 3.09;
  // Fisher's series for a quantile of Student's t is good to a few percent from here on.
  constexpr double least_freedom = 4;
  if (degrees_of_freedom < least_freedom) return z;
  const double z3 = z * z * z;
  return z + (z3 + z) / (4 * degrees_of_freedom) +
         (5 * z3 * z * z + 16 * z3 + 3 * z) / (96 * degrees_of_freedom * degrees_of_freedom);
}

Values without_zeros(const Values& values) {
  Values rest;
  std::ranges::remove_copy(values, std::back_inserter(rest), 0.0);
  return rest;
}

/// The middle half of a bell curve spans this many deviations.
constexpr double deviations_in_middle_half = 1.349;

double deviation_of_noise(const Values& values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / deviations_in_middle_half;
}

/// Both tails reach about equally far from the median. A map of density has a longer upper one.
bool has_like_tails(const Values& values) {
  constexpr double tail = 0.002;
  constexpr double most_imbalance = 1.3;
  const double below = quantile(values, 0.5) - quantile(values, tail);
  const double above = quantile(values, 1 - tail) - quantile(values, 0.5);
  return std::max(above, below) < most_imbalance * std::min(above, below);
}

/// The values make one bell about zero, as noise does. What a threshold has left has a gap there.
bool is_noise_about_zero(const Values& values) {
  constexpr size_t least_values = 100;
  // A bell has 38% of its values within half a deviation of its middle, and 95% within two.
  constexpr double least_near_zero = 0.25;
  constexpr double least_in_bell = 0.85;
  if (values.size() < least_values) return false;
  const auto share_within = [&](double deviations) {
    const double reach = deviations * deviation_of_noise(values);
    return static_cast<double>(std::ranges::upper_bound(values, reach) -
                               std::ranges::lower_bound(values, -reach)) /
           static_cast<double>(values.size());
  };
  return share_within(0.5) > least_near_zero && share_within(2) > least_in_bell;
}

Estimate three_deviations(const Values& values) {
  double squares = 0;
  const double unit = std::max(-values.front(), values.back());
  for (const double value : values) squares += (value / unit) * (value / unit);
  const double level = 3 * unit * std::sqrt(squares / static_cast<double>(values.size()));
  return {level, level * rounding_share / 2};
}

/// These fields have a convention of their own. It gives nothing for any other.
Surfaces by_convention(const VolumeInfo& volume, const Survey& survey) {
  if (volume.quantity == Quantity::t_or_z_statistic) {
    const double threshold = significance_threshold(volume.degrees_of_freedom);
    constexpr double to_one_decimal = 0.05;
    if (std::max(-survey.range.min, survey.range.max) > threshold + to_one_decimal)
      return both_signs(survey, {threshold, to_one_decimal});
  } else if (volume.quantity == Quantity::crystal_density) {
    const Values values = without_zeros(survey.values);
    if (is_noise_about_zero(values) && has_like_tails(values))
      return both_signs(survey, three_deviations(values), missing_density_colour, excess_density_colour);
  }
  return {};
}

/// A CT pads its field of view with a value far below air, and resampling blurs that edge, so that no gap
/// shows it to be padding. Some scans have 1024 added to every value.
Estimate split_without_padding(const Values& values) {
  const Estimate plain = split_in_two(values);
  constexpr double lowest_air = -1100;
  constexpr double highest_air = -900;
  const double offset = has_air_and_tissue(values, 0) ? 0 : 1024;
  if (values.front() >= lowest_air + offset || plain.level >= highest_air + offset ||
      !has_air_and_tissue(values, offset))
    return plain;
  return split_in_two({std::ranges::lower_bound(values, lowest_air + offset), values.end()});
}

/// Density is positive, so the lower tail of a microscope's map shows how far its noise reaches, however it
/// was masked, shifted or scaled. This gives nothing unless a mask has left a spike at the median.
std::optional<Estimate> above_masked_noise(const Values& values) {
  // About this share of the noise passes the level of an unmasked map too.
  constexpr double tail = 0.008;
  // Unmasked noise has 4% of its values this near to its middle, in units of its reach.
  constexpr double spike_width = 1.0 / 48;
  constexpr double least_spike = 0.12;
  const double middle = quantile(values, 0.5);
  const double width = spike_width * (middle - quantile(values, tail));
  const auto first = std::ranges::lower_bound(values, middle - width);
  const auto spike = static_cast<double>(std::ranges::upper_bound(values, middle + width) - first) /
                     static_cast<double>(values.size());
  const double reach = middle - quantile(values, tail * (1 - spike));
  if (width == 0 || spike < least_spike || middle + reach >= values.back()) return std::nullopt;
  return Estimate{middle + reach, reach * rounding_share};
}

Surfaces by_values(const VolumeInfo& volume, const Survey& survey) {
  const Values& values = survey.values;
  const auto one_at = [&](const Estimate& estimate) {
    return Surfaces{{.level = survey.round_level(estimate)}};
  };
  const bool is_signed = !survey.is_whole && swings_about_zero(values);
  Values sizes = values;
  if (is_signed) {
    for (double& value : sizes) value = std::abs(value);
    std::ranges::sort(sizes);
  }
  const Estimate estimate = split_without_padding(sizes);

  if (volume.quantity == Quantity::microscope_density && !has_like_tails(values)) {
    // A level that is well on its way out of the noise may stay.
    constexpr double least_way = 0.8;
    const std::optional<Estimate> clear = above_masked_noise(values);
    if (clear && estimate.level < std::lerp(quantile(values, 0.5), clear->level, least_way))
      return one_at(*clear);
  }
  // The zeros outside a mask make its noise look like the signal.
  if (share_of(values, 0) > background_share) {
    const Values masked = without_zeros(values);
    if (is_noise_about_zero(masked) && std::abs(estimate.level) < 2 * deviation_of_noise(masked)) {
      const bool has_two_signs = volume.quantity != Quantity::microscope_density && has_like_tails(masked);
      return has_two_signs ? both_signs(survey, three_deviations(masked)) : one_at(split_in_two(masked));
    }
  }
  // Sharpening gives a microscope's map a negative tail that means nothing.
  if (!is_signed || (volume.quantity == Quantity::microscope_density && !has_like_tails(values) &&
                     values.back() > -values.front()))
    return one_at(estimate);
  return {{survey.round_level(estimate), Inside::above, positive_colour},
          {survey.round_level({-estimate.level, estimate.tolerance}), Inside::below, negative_colour}};
}

Surfaces levels_for(const VolumeInfo& volume, const kernels::Voxels& voxels, Survey survey) {
  const Statistics range = survey.range;
  Values& values = survey.values;
  const auto level_for = [&](const Estimate& estimate) { return survey.round_level(estimate); };
  if (range.min == range.max) return {{.level = level_for({range.min, 0})}};
  const double lowest_raised = *std::ranges::upper_bound(values, range.min);
  const bool is_like_mask = survey.flatness > least_mask_flatness &&
                            share_of(values, range.min) > background_share && survey.is_whole;
  if (lowest_raised == range.max || (is_like_mask && range.min == 0)) {
    return {{.level = level_for({std::midpoint(range.min, lowest_raised), 0})}};
  }

  if (Surfaces usual = by_convention(volume, survey); !usual.empty()) return usual;
  if (distance_field_inside(volume, voxels, range) == Inside::below) return {{0, Inside::below}};
  if (const auto estimate = inside_masked_scan(values)) return {{.level = level_for(*estimate)}};
  remove_padding(values);
  return by_values(volume, survey);
}

}  // namespace

Suggestion suggest_surfaces(const VolumeInfo& volume, const kernels::Voxels& voxels,
                            const Statistics& range) {
  Survey survey = take_survey(voxels, range);
  const bool is_stated = volume.quantity == Quantity::labels || volume.quantity == Quantity::intensities;
  const bool may_be_labels = !range.is_constant() && survey.is_whole &&
                             (survey.flatness > least_label_flatness || range.max <= most_pen_values) &&
                             (range.min == 0 || range.min == 1);
  const auto [labels, is_close] = may_be_labels && !is_stated ? guess_labels(voxels) : LabelGuess();
  const bool holds_labels = labels.size() > 1;
  return {holds_labels && labels.size() <= most_label_surfaces
              ? surface_for_each(labels)
              : levels_for(volume, voxels, std::move(survey)),
          holds_labels, is_close};
}

std::vector<SuggestedSurface> surface_for_each(const std::vector<double>& labels) {
  std::vector<SuggestedSurface> surfaces;
  for (const Colour colour : distinct_colours(labels.size()))
    surfaces.push_back({labels[surfaces.size()], Inside::label, colour});
  return surfaces;
}

}  // namespace isolens
