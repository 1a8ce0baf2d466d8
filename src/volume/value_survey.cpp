#include "volume/value_survey.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/scramble.h"

namespace isolens {
namespace {

/// This many voxels give quantiles that are steady to a fraction of a percent.
constexpr size_t probe_count = 1 << 16;
/// A level that is nearer to a value than this share of a step counts as lying on it.
constexpr double on_step_tolerance = 0.01;
/// A level is moved off a value by at most this share of a step, so that it stays short of the next.
constexpr double longest_nudge = 0.9;
/// Fewer values than this between the extremes say too little of what is usual.
constexpr ptrdiff_t least_unpadded_values = 100;
/// The spread of the values reaches to this quantile, which leaves a few hot voxels out.
constexpr double spread_quantile = 0.99;
/// An extreme value is padding if a gap of this many spreads parts it from the rest.
constexpr double padding_gap_below = 0.25;
constexpr double padding_gap_above = 10;

/// Visits an array of frames from front to back, and holds only the frame that it is in.
class FrameWalk {
 public:
  FrameWalk(size_t frame_length, std::function<FrameVoxels(int)> load)
      : frame_length_(frame_length), load_(std::move(load)) {}

  double value_at(size_t voxel) {
    if (const auto frame = static_cast<int>(voxel / frame_length_); frame != frame_) {
      held_ = {};
      held_ = load_(frame);
      frame_ = frame;
    }
    double value = 0;
    read_values(held_.voxels(), voxel % frame_length_, {&value, 1});
    return value;
  }

 private:
  size_t frame_length_;
  std::function<FrameVoxels(int)> load_;
  int frame_ = -1;
  FrameVoxels held_;
};

/// Takes one voxel from each of up to `probe_count` equal stretches of `count` voxels, with its diagonal
/// neighbour. `value_at` is called with indices that never go down.
template <class ValueAt>
Survey survey_voxels(const kernels::Voxels& layout, size_t count, const Statistics& range, ValueAt value_at) {
  const size_t stride = (count + probe_count - 1) / probe_count;
  const size_t diagonal = static_cast<size_t>(layout.dims.x) * (static_cast<size_t>(layout.dims.y) + 1) + 1;
  std::vector<size_t> probes;
  std::vector<size_t> neighbours;
  for (size_t first = 0; first < count; first += stride) {
    probes.push_back(first + scramble(first) % std::min(stride, count - first));
    neighbours.push_back((probes.back() + diagonal) % count);
  }

  // Neighbours ascend too, once those that wrapped around to the start come first.
  const size_t length = probes.size();
  const auto lowest = static_cast<size_t>(std::ranges::min_element(neighbours) - neighbours.begin());
  std::vector<double> values(length);
  std::vector<double> neighbour_values(length);
  for (size_t probe = 0, done = 0; probe < length || done < length;) {
    const size_t neighbour = (lowest + done) % length;
    if (done == length || (probe < length && probes[probe] <= neighbours[neighbour])) {
      values[probe] = value_at(probes[probe]);
      ++probe;
    } else {
      neighbour_values[neighbour] = value_at(neighbours[neighbour]);
      ++done;
    }
  }

  // With the extremes in, the smallest speck in an empty volume is found.
  Survey survey{.range = range, .values = {range.min, range.max}};
  double raised = 0;
  double flat = 0;
  for (size_t probe = 0; probe < length; ++probe) {
    if (!std::isfinite(values[probe])) continue;
    survey.values.push_back(values[probe]);
    if (values[probe] == range.min) continue;
    ++raised;
    if (values[probe] == neighbour_values[probe]) ++flat;
  }
  std::ranges::sort(survey.values);
  survey.flatness = raised > 0 ? flat / raised : 1;
  survey.is_whole =
      std::ranges::all_of(survey.values, [](double value) { return value == std::floor(value); });
  if (is_integer(layout.type)) {
    survey.origin = layout.intercept;
    survey.step = std::abs(layout.slope);
  } else if (survey.is_whole) {
    survey.step = 1;
  }
  return survey;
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
  for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
    if (is_near(with_digits(estimate.level, digits))) return with_digits(estimate.level, digits);
  }
  return estimate.level;
}

/// Moves a level off the values origin + n * step by appending a 5 to it. On one, faces would have no area.
double between_steps(double level, double origin, double step, const Statistics& range) {
  const auto is_on_step = [&](double value) {
    return std::abs(std::remainder((value - origin) / step, 1.0)) < on_step_tolerance;
  };
  if (!is_on_step(level)) return level;
  double nudge = 0.5;
  while (nudge > longest_nudge * step) nudge /= 10;
  if (level + nudge >= range.max) nudge = -nudge;
  const double moved = with_digits(level + nudge, std::numeric_limits<double>::digits10);
  return is_on_step(moved) ? level + std::copysign(step / 2, nudge) : moved;
}

}  // namespace

double Survey::round_level(const LevelEstimate& estimate) const {
  const double level = roundest(estimate, range);
  if (step <= 0) return level;
  const double moved = between_steps(level, origin, step, range);
  if (moved == level || !prefers_short_levels || step >= 1 || level == 0) return moved;
  const double decade = std::pow(10.0, std::floor(std::log10(std::abs(level))));
  for (const double share : {0.1, -0.1, 0.01, -0.01}) {
    const double other = with_digits(level + share * decade, std::numeric_limits<double>::digits10);
    if (std::abs(other - estimate.level) <= estimate.tolerance && other > range.min && other < range.max &&
        between_steps(other, origin, step, range) == other)
      return other;
  }
  return moved;
}

Survey take_survey(const kernels::Voxels& voxels, const Statistics& range) {
  const size_t count = static_cast<size_t>(voxels.dims.x) * voxels.dims.y * voxels.dims.z;
  return survey_voxels(voxels, count, range, [&](size_t voxel) {
    double value = 0;
    read_values(voxels, voxel, {&value, 1});
    return value;
  });
}

Survey survey_all_frames(const Volume& volume, const Progress& progress) {
  const Statistics range = volume.overall_statistics(progress);
  FrameWalk walk(volume.voxels_per_frame(), [&](int frame) { return volume.stream_frame(frame, progress); });
  return survey_voxels({nullptr, volume.type, volume.grid(), volume.slope, volume.intercept},
                       volume.voxels_per_frame() * static_cast<size_t>(volume.frames), range,
                       [&](size_t voxel) { return walk.value_at(voxel); });
}

double quantile(const SortedValues& values, double fraction) {
  return values[static_cast<size_t>(fraction * static_cast<double>(values.size() - 1))];
}

/// Zero is a background and not padding, and the maximum may be mere saturation unless it is very far.
void remove_padding(SortedValues& values) {
  const auto first = std::ranges::upper_bound(values, values.front());
  const auto end = std::ranges::lower_bound(values, values.back());
  if (end - first < least_unpadded_values) return;
  const SortedValues rest(first, end);
  const double spread = quantile(rest, spread_quantile) - rest.front();
  if (spread == 0) return;
  const bool is_padded_below =
      values.front() != 0 && rest.front() - values.front() > spread * padding_gap_below;
  const bool is_padded_above = values.back() - rest.back() > spread * padding_gap_above;
  values = SortedValues(is_padded_below ? first : values.begin(), is_padded_above ? end : values.end());
}

void read_values(const kernels::Voxels& voxels, size_t first, std::span<double> values) {
  kernels::with_stored_type(voxels.type, [&]<class Stored>(Stored) {
    const Stored* const stored = static_cast<const Stored*>(voxels.data) + first;
    std::transform(stored, stored + values.size(), values.begin(), [voxels](Stored value) {
      return static_cast<double>(kernels::to_real(value)) * voxels.slope + voxels.intercept;
    });
  });
}

}  // namespace isolens
