// A profile tells how a frame's values are spread, and how large and sharp each level's surface would be.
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

  /// Positions run from 0 at `min` to 1 at `max`, and on beyond them.
  double position_of(double value) const;
  double value_at(double position) const;

  bool operator==(const LevelRange&) const = default;
};

/// The range leaves out padding and outliers, and is logarithmic where most values would be lost beside zero.
/// It holds the levels of the volume's suggested surfaces.
LevelRange useful_range(const Volume& volume, const Survey& survey);

struct LevelProfile {
  /// They ascend, and are as evenly spread over a LevelRange as they can be while no integer voxel equals
  /// one.
  std::vector<double> levels;
  /// These give the area of each level's surface in world units, and the mean size of the gradient on it.
  std::vector<double> areas;
  std::vector<double> gradients;
  /// These count the voxels below the first level, between each level and the next, and above the last, and
  /// sum the sizes of the positive and of the negative ones.
  std::vector<double> counts;
  std::vector<double> positive_sums;
  std::vector<double> negative_sums;
};

/// Takes one pass. In a frame with more than 2^23 voxels, evenly spread rows stand in for the rest.
LevelProfile profile_levels(const Volume& volume, int frame, const Survey& survey, const LevelRange& range,
                            Progress& progress);

struct SuggestedLevel {
  double level = 0;
  Inside inside = Inside::above;
  /// It is empty, unless the level is a tissue of a CT.
  std::string_view name;
};

/// Finds a few levels at which the data has boundaries, ascending. The profile is of the useful range.
std::vector<SuggestedLevel> suggest_levels(const Volume& volume, const Survey& survey,
                                           const LevelProfile& profile);

}  // namespace isolens
