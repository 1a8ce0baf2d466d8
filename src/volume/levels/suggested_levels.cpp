// A level at a boundary runs where the data changes fastest: the gradient on its surface is at a peak.
#include <algorithm>
#include <cmath>
#include <functional>

#include "volume/levels/level_profile.h"
#include "volume/levels/typed_level.h"

namespace isolens {
namespace {

using Curve = std::vector<double>;

constexpr size_t most_suggestions = 4;
/// A surface with less than one part in this many of the largest area is too small to suggest.
constexpr double least_area_divisor = 100;
/// A hump is a peak once the curve falls to this share of its top.
constexpr double foot_height = 0.9;
/// The curves are smoothed over one part in this many of the levels, on each side.
constexpr int smoothing_divisor = 40;
/// A peak that is within this many smoothing radii of a peak of the area belongs to noise.
constexpr int noise_radii = 3;
/// Two suggestions are more than one part in this many of the levels apart.
constexpr ptrdiff_t spacing_divisor = 10;
/// A suggestion may move by two parts in this many of the range to become a rounder number.
constexpr double rounding_divisor = 200;
/// A level below this quantile of signed values encloses what is lower.
constexpr double negative_tail_quantile = 0.1;

Curve smoothed(const Curve& curve, int radius) {
  Curve result;
  for (int i = 0; i < std::ssize(curve); ++i) {
    double sum = 0;
    double weights = 0;
    for (int k = std::max(i - radius, 0); k <= i + radius && k < std::ssize(curve); ++k) {
      const int weight = radius + 1 - std::abs(k - i);
      sum += weight * curve[k];
      weights += weight;
    }
    result.push_back(sum / weights);
  }
  return result;
}

/// Finds the middles of the humps that fall on at least one side, but for those of tiny surfaces.
std::vector<int> peaks_of(const Curve& curve, const Curve& areas, int radius) {
  const auto count = static_cast<int>(curve.size());
  const double least_area = std::ranges::max(areas) / least_area_divisor;
  std::vector<int> peaks;
  for (int i = radius; i + radius < count; ++i) {
    const double top = curve[i];
    if (areas[i] <= least_area || top < *std::max_element(&curve[i - radius], &curve[i + radius] + 1))
      continue;
    // Finds where the curve has fallen, or nothing if it first rises higher or ends.
    const auto foot = [&](int step) -> std::optional<int> {
      for (int k = i + step; k >= 0 && k < count && curve[k] <= top; k += step) {
        if (curve[k] <= foot_height * top) return k;
      }
      return std::nullopt;
    };
    const std::optional<int> left = foot(-1);
    const std::optional<int> right = foot(1);
    if (left || right) peaks.push_back(left && right ? (*left + *right) / 2 : i);
  }
  return peaks;
}

/// Returns indices of the profile's levels, the most telling first.
std::vector<int> find_boundaries(const LevelProfile& profile) {
  const int radius = std::max(static_cast<int>(profile.levels.size()) / smoothing_divisor, 1);
  const Curve areas = smoothed(profile.areas, radius);
  Curve totals = profile.areas;
  for (size_t i = 0; i < totals.size(); ++i) totals[i] *= profile.gradients[i];
  totals = smoothed(totals, radius);
  Curve means = totals;
  for (size_t i = 0; i < means.size(); ++i) means[i] = areas[i] > 0 ? totals[i] / areas[i] : 0;

  std::vector<int> boundaries = peaks_of(means, areas, radius);
  std::ranges::stable_sort(boundaries, std::greater(), [&](int i) { return totals[i]; });
  // Where the mean only rises, as through bone of many densities, the gradient summed over the surface still
  // has a peak. So it has in noise, but there the area has one too.
  const std::vector<int> in_noise = peaks_of(areas, areas, radius);
  for (const int peak : peaks_of(totals, areas, radius)) {
    if (std::ranges::none_of(in_noise,
                             [&](int noisy) { return std::abs(noisy - peak) <= noise_radii * radius; }))
      boundaries.push_back(peak);
  }
  return boundaries;
}

}  // namespace

std::vector<SuggestedLevel> suggest_levels(const Volume& volume, const Survey& survey,
                                           const LevelProfile& profile) {
  const std::vector<SuggestedSurface> first = volume.suggested_surfaces();
  const std::vector<double>& levels = profile.levels;
  std::vector<SuggestedLevel> chosen;
  if (first.front().inside == Inside::label) {
    for (const SuggestedSurface& label : first) chosen.push_back({label.level, Inside::label});
    return chosen;
  }

  const bool is_ct = is_in_hounsfield_units(volume);
  const auto offer = [&](const SuggestedLevel& offered) {
    // Below this, a CT's boundaries are those of its two presets.
    constexpr double beyond_bone = 800;
    if (is_ct && offered.level < beyond_bone) return;
    const auto is_near = [&](const SuggestedLevel& other) {
      const auto bins =
          std::ranges::lower_bound(levels, other.level) - std::ranges::lower_bound(levels, offered.level);
      return std::abs(bins) <= std::ssize(levels) / spacing_divisor;
    };
    if (chosen.size() < most_suggestions && std::ranges::none_of(chosen, is_near)) chosen.push_back(offered);
  };
  if (is_ct) {
    for (const auto& [name, level] : tissues) chosen.push_back({level, Inside::above, name});
  }
  offer({first.front().level, first.front().inside});

  const bool is_pair = first.back().inside == Inside::below;
  const double negative_tail =
      survey.step == 0 ? std::min(quantile(survey.values, negative_tail_quantile), 0.0) : levels.front();
  for (const int i : find_boundaries(profile)) {
    const double tolerance =
        (levels[i + 1] - levels[i - 1]) * static_cast<double>(levels.size()) / rounding_divisor;
    const double level = survey.round_level({levels[i], tolerance});
    if (!is_pair || level > 0) offer({level, level < negative_tail ? Inside::below : Inside::above});
  }
  for (size_t i = 0, count = chosen.size(); is_pair && i < count; ++i)
    if (chosen[i].level != 0) chosen.push_back({-chosen[i].level, Inside::below});
  std::ranges::sort(chosen, {}, &SuggestedLevel::level);
  return chosen;
}

}  // namespace isolens
