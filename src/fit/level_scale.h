#pragma once

#include <vector>

#include "scene/scene.h"

namespace isolens::fit {

/// Spreads levels from 0 to 1 so that the surface changes at a more even pace: they lie closer where many
/// voxels have their values. A few outliers do not widen it.
class LevelScale {
 public:
  LevelScale(const Volume& volume, int frame);

  double level_at(double place) const;
  /// How far the level moves there for each unit of place.
  double pace_at(double level) const;

 private:
  double low_ = 0;
  double bin_width_ = 0;
  /// These are the places of the edges of the bins.
  std::vector<double> places_;
};

}  // namespace isolens::fit
