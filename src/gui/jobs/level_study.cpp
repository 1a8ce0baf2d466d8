#include "gui/jobs/level_study.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace isolens::gui {
namespace {

LevelFindings study(const Volume& volume, const LevelFindings* earlier, int frame,
                    const std::optional<LevelRange>& zoom, Progress& progress) {
  LevelFindings findings;
  if (earlier != nullptr) {
    findings = *earlier;
  } else {
    findings.survey = survey_all_frames(volume, progress);
    findings.range = useful_range(volume, findings.survey);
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

void LevelStudy::follow(const std::shared_ptr<const Volume>& volume, std::optional<int> frame,
                        const std::optional<LevelRange>& zoom, const Wake& wake) {
  if (!is_of(volume)) {
    *this = {};
    volume_ = volume;
  }
  if (job_ && job_->job.is_done()) {
    try {
      findings_ = std::make_shared<LevelFindings>(job_->job.take());
    } catch (const std::exception& error) {
      failure_ = cause_of(error);
    }
    job_.reset();
  }
  const int wanted = frame.value_or(findings_ ? findings_->frame : 0);
  if (job_ || !failure_.empty() || (findings_ && findings_->frame == wanted && findings_->zoom == zoom))
    return;
  job_ = std::make_shared<StoppableJob<LevelFindings>>(
      [volume, earlier = findings_, wanted, zoom](Progress& progress) {
        return study(*volume, earlier.get(), wanted, zoom, progress);
      },
      wake);
}

}  // namespace isolens::gui
