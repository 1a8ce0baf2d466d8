// A survey is a quick look at a volume's values, through a few voxels that stand in for the whole.
#pragma once

#include <span>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// The values ascend, and there is one at least.
using SortedValues = std::vector<double>;

/// The level may move by the tolerance to become a rounder number.
struct LevelEstimate {
  double level = 0;
  double tolerance = 0;
};

struct Survey {
  Statistics range;
  SortedValues values;
  /// This share of the voxels above the minimum equal their diagonal neighbour.
  double flatness = 0;
  bool is_whole = true;
  /// Every value is origin + n * step. The step is zero where they are continuous.
  double origin = 0;
  double step = 0;
  /// Where a fine step meets a round level, this takes a short neighbour, such as 7.1 in place of 7.00005.
  bool prefers_short_levels = false;

  /// Returns a short number that no voxel of an integer volume can equal.
  double round_level(const LevelEstimate& estimate) const;
};

/// Surveys one frame on the host, whose statistics are `range`.
Survey take_survey(const kernels::Voxels& voxels, const Statistics& range);
/// Surveys all frames as one array. It streams through them, and so does working out their statistics.
Survey survey_all_frames(const Volume& volume, const Progress& progress = {});

double quantile(const SortedValues& values, double fraction);
/// Padding is one value far from all others: -3024 outside a CT's field of view, or 1e20 for "no data".
void remove_padding(SortedValues& values);

/// Reads consecutive voxels of a frame, after slope and intercept.
void read_values(const kernels::Voxels& voxels, size_t first, std::span<double> values);

}  // namespace isolens
