#include "gui/jobs/studies/level_study.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace isolens::gui {
namespace {

/// A series on disk may take minutes to read, so a few evenly spread frames stand in for it.
Survey survey_some_frames(const Volume& volume, const Progress& progress) {
  constexpr int most_frames = 5;
  const int64_t count = std::min(volume.frames, most_frames);
  std::optional<Survey> all;
  for (int64_t taken = 0; taken < count; ++taken) {
    const auto frame = static_cast<int>(taken * (volume.frames - 1) / std::max<int64_t>(count - 1, 1));
    const FrameVoxels held = volume.stream_frame(frame, progress);
    Survey one = take_survey(held.voxels(), compute_statistics(held.voxels(), progress));
    if (!all || all->range.finite_count == 0) {
      all = std::move(one);
    } else if (one.range.finite_count > 0) {
      all->range = combined({all->range, one.range});
      all->values.insert(all->values.end(), one.values.begin(), one.values.end());
      all->flatness = std::min(all->flatness, one.flatness);
      all->is_whole &= one.is_whole;
      all->step = std::min(all->step, one.step);
    }
  }
  std::ranges::sort(all->values);
  return std::move(*all);
}

/// Returns the percentage of a profile's weights below `level`. The profile cannot tell that for a level
/// beyond its ends if there are voxels out there.
std::optional<double> percent_below(const std::vector<double>& levels, const std::vector<double>& weights,
                                    double level) {
  // So small a share beyond the histogram's ends changes no digit that is shown by much.
  constexpr double negligible_share = 0.002;
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto bin = std::ranges::lower_bound(levels, level) - levels.begin();
  const bool is_beyond = bin == 0 || bin == std::ssize(levels);
  if (all == 0 || !std::isfinite(all) || (is_beyond && weights[bin] > all * negligible_share))
    return std::nullopt;
  const double part = is_beyond ? 0.5 : (level - levels[bin - 1]) / (levels[bin] - levels[bin - 1]);
  return std::accumulate(weights.begin(), weights.begin() + bin, weights[bin] * part) / all * 100;
}

}  // namespace

std::optional<double> LevelFindings::level_as(LevelUnit unit, double level, Inside inside) const {
  const bool is_below = inside == Inside::below;
  if (unit == LevelUnit::value) return level;
  if (unit == LevelUnit::sigma) {
    if (spread.deviation == 0) return std::nullopt;
    return (level - spread.mean) / spread.deviation;
  }
  const bool counts_inside = unit != LevelUnit::percentile;
  const std::vector<double>& weights = !counts_inside ? profile.counts
                                       : is_below     ? profile.negative_sums
                                                      : profile.positive_sums;
  const std::optional<double> below = percent_below(profile.levels, weights, level);
  if (!below) return std::nullopt;
  return is_below == counts_inside ? *below : 100 - *below;
}

LevelFindings study_levels(const Volume& volume, const LevelQuestion& question, const LevelFindings* earlier,
                           Progress& progress) {
  if (volume.is_large()) return study_levels(volume.for_guesses(), question, earlier, progress);
  const auto& [frame, zoom] = question;
  LevelFindings findings;
  if (earlier != nullptr) {
    findings = *earlier;
  } else {
    findings.survey =
        volume.is_on_demand() ? survey_some_frames(volume, progress) : survey_all_frames(volume, progress);
    findings.range = useful_range(volume, findings.survey);
    findings.survey.prefers_short_levels = true;
  }
  if (std::exchange(findings.frame, frame) != frame) {
    findings.profile = profile_levels(volume, frame, findings.survey, findings.range, progress);
    findings.spread = compute_spread(volume, frame, progress);
    findings.suggested = suggest_levels(volume, findings.survey, findings.profile);
  }
  findings.zoom = zoom;
  if (zoom) findings.zoomed_profile = profile_levels(volume, frame, findings.survey, *zoom, progress);
  return findings;
}

}  // namespace isolens::gui
