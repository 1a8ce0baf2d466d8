#include "fit/level_scale.h"

#include <algorithm>
#include <cmath>

#include "base/scramble.h"

namespace isolens::fit {
namespace {

constexpr size_t bins = 64;

std::vector<double> sorted_sample(const Volume& volume, int frame) {
  constexpr size_t sample_size = 1 << 17;
  std::vector<double> values;
  const FrameVoxels held = volume.load_frame(frame);
  kernels::with_stored_type(volume.type, [&]<class Stored>(Stored) {
    const auto* voxels = static_cast<const Stored*>(held.voxels().data);
    for (size_t i = 0; i < sample_size; ++i) {
      const double value =
          kernels::to_real(voxels[scramble(i) % volume.voxels_per_frame()]) * volume.slope + volume.intercept;
      if (std::isfinite(value)) values.push_back(value);
    }
  });
  if (values.empty()) values.push_back(0);
  std::ranges::sort(values);
  return values;
}

}  // namespace

LevelScale::LevelScale(const Volume& volume, int frame) : places_(bins + 1) {
  const std::vector<double> values = sorted_sample(volume, frame);
  // One value in this many, at each end, may be an outlier.
  constexpr size_t values_per_outlier = 2000;
  // Even an empty bin gets this much room, so that levels in it are still tried.
  constexpr double least_room = 0.02;
  size_t outliers = values.size() / values_per_outlier;
  if (values[outliers] == values[values.size() - 1 - outliers]) outliers = 0;
  low_ = values[outliers];
  bin_width_ = (values[values.size() - 1 - outliers] - low_) / bins;

  for (size_t bin = 0; bin < bins; ++bin) {
    const auto above = [&](size_t edge) {
      return std::ranges::upper_bound(values, low_ + bin_width_ * static_cast<double>(edge));
    };
    const double share =
        static_cast<double>(above(bin + 1) - above(bin)) / static_cast<double>(values.size());
    places_[bin + 1] = places_[bin] + std::sqrt(share) + least_room;
  }
  const double total = places_.back();
  for (double& place : places_) place /= total;
}

double LevelScale::level_at(double place) const {
  const auto upper = std::upper_bound(places_.begin() + 1, places_.end() - 1, place);
  const double lower = *(upper - 1);
  return low_ +
         bin_width_ * (static_cast<double>(upper - 1 - places_.begin()) + (place - lower) / (*upper - lower));
}

double LevelScale::pace_at(double level) const {
  if (bin_width_ == 0) return 0;
  const auto bin = static_cast<size_t>(std::clamp((level - low_) / bin_width_, 0.0, bins - 1.0));
  return bin_width_ / (places_[bin + 1] - places_[bin]);
}

}  // namespace isolens::fit
