// How a frame's values are spread, and how large and how sharp the surface at each level would be.
#pragma once

#include <string_view>
#include <vector>

#include "base/progress.h"
#include "volume/value_survey.h"

namespace isolens {

struct LevelRange {
  double min = 0;
  double max = 1;
  /// When above zero, the scale is linear this near to zero and logarithmic beyond.
  double knee = 0;

  /// From 0 at `min` to 1 at `max`, and on beyond them.
  double position_of(double value) const;
  double value_at(double position) const;

  bool operator==(const LevelRange&) const = default;
};

/// Without padding and outliers, and logarithmic where most values would be lost beside zero. It holds the
/// levels of the volume's suggested surfaces.
LevelRange useful_range(const Volume& volume, const Survey& survey);

struct LevelProfile {
  /// Ascending, and evenly spread over a LevelRange as far as they can be while no integer voxel equals one.
  std::vector<double> levels;
  /// At each level, the area of the surface in world units, and the mean size of the gradient on it.
  std::vector<double> areas;
  std::vector<double> gradients;
  /// Of the voxels below the first level, between each level and the next, and above the last: their number,
  /// and the sums of the sizes of the positive and of the negative ones.
  std::vector<double> counts;
  std::vector<double> positive_sums;
  std::vector<double> negative_sums;
};

/// In one pass. Of a frame with more than 2^23 voxels, evenly spread rows stand in for the rest.
LevelProfile profile_levels(const Volume& volume, int frame, const Survey& survey, const LevelRange& range,
                            Progress& progress);

struct SuggestedLevel {
  double level = 0;
  Inside inside = Inside::above;
  /// Empty, unless it is a tissue of a CT.
  std::string_view name;
};

/// A few levels at which the data has boundaries, ascending. The profile is of the useful range.
std::vector<SuggestedLevel> suggest_levels(const Volume& volume, const Survey& survey,
                                           const LevelProfile& profile);

}  // namespace isolens
