#include "gui/widgets/slider_scale.h"

#include <algorithm>
#include <cmath>

#include "gui/common/text.h"
#include "volume/levels/level_profile.h"

namespace isolens::gui {
namespace {

constexpr double steps_along_travel = 1000;

/// The nearest decimal that has no digit much finer than `step`.
double round_to_step(double value, double step) {
  if (!(step > 0)) return value;
  if (std::abs(value) < step / 2) return 0;
  const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(step)) + 1;
  return round_to_digits(value, static_cast<int>(std::clamp(digits, 1.0, 17.0))).value_or(value);
}

}  // namespace

double SliderScale::position_of(double value) const {
  return std::clamp(LevelRange{min, max, knee}.position_of(value), 0.0, 1.0);
}

double SliderScale::value_at(double position) const {
  if (position <= 0) return min;
  if (position >= 1) return max;
  const auto exactly_at = [&](double at) { return LevelRange{min, max, knee}.value_at(at); };
  const double value = exactly_at(position);
  const double step = exactly_at(std::min(position + 1 / steps_along_travel, 1.0)) - value;
  return std::clamp(whole_numbers ? std::round(value) : round_to_step(value, step), min, max);
}

}  // namespace isolens::gui
