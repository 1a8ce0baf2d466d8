#include "volume/value_survey.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/scramble.h"

namespace isolens {
namespace {

constexpr size_t probe_count = 1 << 16;

double value_at(const Volume& volume, size_t voxel) {
  const double stored = kernels::with_stored_type(volume.type, [&]<class Stored>(Stored) -> double {
    return kernels::to_real(reinterpret_cast<const Stored*>(volume.data.get())[voxel]);
  });
  return stored * volume.slope + volume.intercept;
}

double with_digits(double value, int digits) {
  std::array<char, 32> text{};
  const auto end =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific, digits - 1);
  std::from_chars(text.data(), end.ptr, value);
  return value;
}

double roundest(const LevelEstimate& estimate, const Statistics& range) {
  const auto is_near = [&](double level) {
    return std::abs(level - estimate.level) <= estimate.tolerance && level > range.min && level < range.max;
  };
  if (is_near(0)) return 0;
  for (int digits = 1; digits < 17; ++digits) {
    if (is_near(with_digits(estimate.level, digits))) return with_digits(estimate.level, digits);
  }
  return estimate.level;
}

/// Moves a level off the values origin + n * step by appending a 5 to it. On one, faces would have no area.
double between_steps(double level, double origin, double step, const Statistics& range) {
  const auto is_on_step = [&](double value) {
    return std::abs(std::remainder((value - origin) / step, 1.0)) < 0.01;
  };
  if (!is_on_step(level)) return level;
  double nudge = 0.5;
  while (nudge > 0.9 * step) nudge /= 10;
  if (level + nudge >= range.max) nudge = -nudge;
  const double moved = with_digits(level + nudge, 15);
  return is_on_step(moved) ? level + std::copysign(step / 2, nudge) : moved;
}

}  // namespace

double Survey::round_level(const LevelEstimate& estimate) const {
  const double level = roundest(estimate, range);
  return step > 0 ? between_steps(level, origin, step, range) : level;
}

Survey take_survey(const Volume& volume, int first_frame, int frame_count, const Statistics& range) {
  const size_t count = volume.voxels_per_frame() * static_cast<size_t>(frame_count);
  const size_t start = volume.voxels_per_frame() * static_cast<size_t>(first_frame);
  const size_t stride = (count + probe_count - 1) / probe_count;
  const size_t diagonal = static_cast<size_t>(volume.dims.x) * (static_cast<size_t>(volume.dims.y) + 1) + 1;
  // With the extremes in, the smallest speck in an empty volume is found.
  Survey survey{.range = range, .values = {range.min, range.max}};
  double raised = 0;
  double flat = 0;
  for (size_t first = 0; first < count; first += stride) {
    const size_t voxel = first + scramble(first) % std::min(stride, count - first);
    const double value = value_at(volume, start + voxel);
    if (!std::isfinite(value)) continue;
    survey.values.push_back(value);
    if (value == range.min) continue;
    ++raised;
    if (value == value_at(volume, start + (voxel + diagonal) % count)) ++flat;
  }
  std::ranges::sort(survey.values);
  survey.flatness = raised > 0 ? flat / raised : 1;
  survey.is_whole =
      std::ranges::all_of(survey.values, [](double value) { return value == std::floor(value); });
  if (volume.type != ScalarType::f16 && volume.type != ScalarType::f32 && volume.type != ScalarType::f64) {
    survey.origin = volume.intercept;
    survey.step = std::abs(volume.slope);
  } else if (survey.is_whole) {
    survey.step = 1;
  }
  return survey;
}

Survey survey_all_frames(const Volume& volume) {
  return take_survey(volume, 0, volume.frames, volume.overall_statistics);
}

double quantile(const SortedValues& values, double fraction) {
  return values[static_cast<size_t>(fraction * static_cast<double>(values.size() - 1))];
}

/// Zero is a background and not padding, and the maximum may be mere saturation unless it is very far.
void remove_padding(SortedValues& values) {
  const auto first = std::ranges::upper_bound(values, values.front());
  const auto end = std::ranges::lower_bound(values, values.back());
  if (end - first < 100) return;
  const SortedValues rest(first, end);
  const double spread = quantile(rest, 0.99) - rest.front();
  if (spread == 0) return;
  const bool is_padded_below = values.front() != 0 && rest.front() - values.front() > spread / 4;
  const bool is_padded_above = values.back() - rest.back() > spread * 10;
  values = SortedValues(is_padded_below ? first : values.begin(), is_padded_above ? end : values.end());
}

void read_values(const Volume& volume, int frame, size_t first, std::span<double> values) {
  const kernels::Voxels voxels = volume.voxels(frame);
  kernels::with_stored_type(voxels.type, [&]<class Stored>(Stored) {
    const Stored* const stored = static_cast<const Stored*>(voxels.data) + first;
    std::transform(stored, stored + values.size(), values.begin(), [voxels](Stored value) {
      return static_cast<double>(kernels::to_real(value)) * voxels.slope + voxels.intercept;
    });
  });
}

}  // namespace isolens
