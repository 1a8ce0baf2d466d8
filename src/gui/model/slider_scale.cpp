#include "gui/model/slider_scale.h"

#include <algorithm>
#include <cmath>

#include "gui/model/text.h"

namespace isolens::gui {
namespace {

constexpr double steps_along_travel = 1000;

/// Halved, so that the difference of any two finite values is finite.
double warp(double value, double knee) { return (knee > 0 ? std::asinh(value / knee) : value) / 2; }
double unwarp(double warped, double knee) { return knee > 0 ? std::sinh(warped * 2) * knee : warped * 2; }

/// The nearest decimal that has no digit much finer than `step`.
double round_to_step(double value, double step) {
  if (!(step > 0)) return value;
  if (std::abs(value) < step / 2) return 0;
  const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(step)) + 1;
  return parse_typed_number(format_number(value, static_cast<int>(std::clamp(digits, 1.0, 17.0))))
      .value_or(value);
}

}  // namespace

double SliderScale::position_of(double value) const {
  const double start = warp(min, knee);
  const double length = warp(max, knee) - start;
  return length > 0 ? std::clamp((warp(value, knee) - start) / length, 0.0, 1.0) : 0.5;
}

double SliderScale::value_at(double position) const {
  if (position <= 0) return min;
  if (position >= 1) return max;
  const auto exactly_at = [&](double at) {
    return unwarp(std::lerp(warp(min, knee), warp(max, knee), at), knee);
  };
  const double value = exactly_at(position);
  const double step = exactly_at(std::min(position + 1 / steps_along_travel, 1.0)) - value;
  return std::clamp(whole_numbers ? std::round(value) : round_to_step(value, step), min, max);
}

SliderScale level_scale(double min, double max, double level_of_interest) {
  const double reach = std::max(std::abs(min), std::abs(max));
  const double level = std::abs(level_of_interest);
  const bool is_lost = level > reach * 1e-30 && level < reach / 25;
  return {.min = min, .max = max, .knee = is_lost ? level / 2 : 0};
}

}  // namespace isolens::gui
