#pragma once

#include <cmath>
#include <glm/vec2.hpp>

namespace isolens {

/// Widens a range to multiples of a power of ten: the greatest that fits `least_steps` times into it, but at
/// most `largest_step`. One that has no finite width above zero is left as it is.
inline glm::dvec2 rounded_outward(const glm::dvec2& range, double least_steps,
                                  double largest_step = HUGE_VAL) {
  const double width = range.y - range.x;
  if (!std::isfinite(width) || width <= 0) return range;
  // Beyond this, multiplying by ten would soon overflow.
  constexpr double largest_power = 1e300;
  // The step is `above / below`. Powers of ten are exact, where their inverses are not.
  double above = 1;
  double below = 1;
  while (width / above >= 10 * least_steps && above < largest_step) above *= 10;
  while (width * below < least_steps && below < largest_power) below *= 10;
  return glm::dvec2(std::floor(range.x / above * below), std::ceil(range.y / above * below)) * above / below;
}

}  // namespace isolens
