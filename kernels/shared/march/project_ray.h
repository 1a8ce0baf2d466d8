// The maximum, the minimum or the mean of the values along a ray.
#pragma once

#include "kernels/shared/march/volume_ray.h"

namespace isolens::kernels {

/// The value is a ScalarField's, and NaN when the ray met no data.
struct Projected {
  float value = NAN;
  float depth = 0;
};

/// The ray counts steps, and so does the result's depth.
template <class Stored>
ISOLENS_SHARED Projected mean_along(const MarchedVolume& volume, const VolumeRay& ray) {
  // A ray through a corner is short, and still needs a few samples.
  constexpr float fewest_samples = 4;
  const float count = larger(ceilf(ray.exit), fewest_samples);
  const float length = ray.exit / count;
  float sum = 0;
  float found = 0;
  for (int step = 0; step < static_cast<int>(count); ++step) {
    const float value = volume.field.at<Stored>(ray.at((static_cast<float>(step) + 0.5F) * length));
    if (!is_finite(value)) continue;
    sum += value;
    ++found;
  }
  return {found > 0 ? sum / found : NAN, ray.exit / 2};
}

/// Values are turned so that the wanted extreme is their maximum.
template <class Stored>
class ExtremeSearch {
 public:
  /// Only values beyond `known` are looked for, unless it is NaN.
  ISOLENS_SHARED ExtremeSearch(const MarchedVolume& volume, const VolumeRay& ray, float known)
      : volume_(volume), ray_(ray) {
    const bool is_maximum = volume.mode == VolumeMode::maximum;
    sign_ = is_maximum == (volume.table.scale > 0) ? 1 : -1;
    const auto turned_value_at = [&](float place) {
      return sign_ * (place - volume.table.offset) / volume.table.scale;
    };
    // Beyond the function's ends all values look alike, so those need not be told apart.
    const bool starts_clear = volume.table.bins[is_maximum ? 0 : transfer_bins + 1].mean.extinction == 0;
    best_ = starts_clear ? turned_value_at(is_maximum ? 1 : transfer_bins + 1) : -INFINITY;
    if (sign_ * known > best_) best_ = sign_ * known;
    enough_ = turned_value_at(is_maximum ? transfer_bins + 2 : 0);
  }

  ISOLENS_SHARED Projected run() {
    // A quick look first lets the search pass over most macro cells. Long steps are few enough as they are.
    constexpr int first_look_stride = 12;
    const auto last = static_cast<int>(ceilf(ray_.exit));
    if (volume_.fine.ranges != nullptr && volume_.step_voxels < 2) {
      for (int step = first_look_stride / 2; step < last - 1; step += first_look_stride)
        try_at(static_cast<float>(step));
    }
    search(last);
    return {is_nan(best_at_) ? NAN : sign_ * best_, best_at_};
  }

 private:
  ISOLENS_SHARED void note(float value, float t) {
    if (!is_finite(value) || value <= best_) return;
    best_ = value;
    best_at_ = t;
  }

  ISOLENS_SHARED void try_at(float t) { note(sign_ * volume_.field.at<Stored>(ray_.at(t)), t); }

  /// Also tries the peak between this sample and the one before it.
  ISOLENS_SHARED void sample(int step) {
    const float t = smaller(static_cast<float>(step), ray_.exit);
    const Sloped found = volume_.field.sloped_at<Stored>(ray_.at(t), ray_.step);
    const Sloped turned{sign_ * found.value, sign_ * found.slope};
    note(turned.value, t);
    if (sampled_ == step - 1 && earlier_.slope > 0) {
      const auto start = static_cast<float>(sampled_);
      const float distance = earlier_.turn_before(turned, t - start);
      if (earlier_.value + earlier_.slope * distance > best_) try_at(clamped(start + distance, start, t));
    }
    earlier_ = turned;
    sampled_ = step;
  }

  ISOLENS_SHARED bool can_pass(const MacroGrid& grid, const Int3& cell) const {
    const ValueRange range = grid.ranges[voxel_offset(grid.dims, cell)];
    return (sign_ > 0 ? range.high : -range.low) <= best_;
  }

  ISOLENS_SHARED void search(int last) {
    const Float3 inverse = ray_.inverse_step();
    bool was_wanted = false;
    for (int step = 0; step <= last && best_ < enough_;) {
      const Int3 parent = volume_.coarse.cell_at(ray_.at(static_cast<float>(step)));
      const bool has_cells = volume_.coarse.ranges != nullptr;
      const float leaves = has_cells ? ray_.leaves(parent, 1, volume_.coarse.shift, inverse) : ray_.exit + 1;
      const int end = larger(static_cast<int>(smaller(leaves, static_cast<float>(last))), step) + 1;
      const bool passes = has_cells && can_pass(volume_.coarse, parent);
      if (passes && !was_wanted) step = end;
      while (step < end) {
        const bool is_wanted =
            !passes && (!has_cells || volume_.step_voxels >= 2 ||
                        !can_pass(volume_.fine, volume_.fine.cell_at(ray_.at(static_cast<float>(step)))));
        // A peak may lie just before the first sample that is wanted, or just after the last.
        const bool goes_back = is_wanted && step > 0 && sampled_ < step - 1;
        if (is_wanted || was_wanted) sample(goes_back ? step - 1 : step);
        if (goes_back) continue;
        was_wanted = is_wanted;
        step = passes ? end : step + 1;
      }
    }
  }

  const MarchedVolume& volume_;
  const VolumeRay& ray_;
  float sign_, best_, enough_;
  float best_at_ = NAN;
  /// This is the last sample, and its step.
  Sloped earlier_{};
  int sampled_ = -2;
};

/// What lies behind `hidden_depth`, or before `from`, is left out. `known` is an extreme from further ahead.
template <class Stored>
ISOLENS_SHARED Projected project(const MarchedVolume& volume, const ViewRay& view, float hidden_depth,
                                 float from = -INFINITY, float known = NAN) {
  VolumeRay ray = VolumeRay::through(volume, view);
  ray.exit = smaller(ray.exit, hidden_depth);
  if (from > ray.enter) ray.enter = from;
  if (!ray.hits()) return {};
  const float start = ray.enter;
  const float length = larger(ray.voxel_length() * volume.step_voxels, (ray.exit - start) / most_steps);
  ray.count_from(start, length);
  const Projected found = volume.mode == VolumeMode::mean ? mean_along<Stored>(volume, ray)
                                                          : ExtremeSearch<Stored>(volume, ray, known).run();
  return {found.value, smaller(start + found.depth * length, hidden_depth)};
}

}  // namespace isolens::kernels
