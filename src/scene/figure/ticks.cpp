#include "scene/figure/ticks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace isolens {
namespace {

/// Formatting finds it exactly, and the same on every machine, which a logarithm would not.
int exponent_of(double value) {
  const std::string text = fmt::format("{:.3e}", value);
  return std::stoi(text.substr(text.find('e') + 1));
}

/// A tick that rounding has put just outside the range still counts.
constexpr double slack = 1e-9;

int count_within(glm::dvec2 range, double step) {
  return static_cast<int>(std::floor(range.y / step + slack) - std::ceil(range.x / step - slack)) + 1;
}

std::string tick_label(double value, double step, double largest) {
  constexpr int most_digits = 15;
  const int exponent = exponent_of(largest);
  if (exponent > -4 && exponent < 6)
    return as_type(fmt::format("{:.{}f}", value, std::clamp(-exponent_of(step), 0, most_digits)));
  return value == 0
             ? "0"
             : as_type(fmt::format("{:.{}e}", value,
                                   std::clamp(exponent_of(value) - exponent_of(step), 0, most_digits)));
}

}  // namespace

double round_length(double limit) {
  double decade = 1;
  while (decade > limit) decade /= 10;
  while (decade * 10 <= limit) decade *= 10;
  if (decade * 5 <= limit) return decade * 5;
  return decade * 2 <= limit ? decade * 2 : decade;
}

double next_round_length(double length) {
  // Round lengths lie 2 or 2.5 times apart, and this is a little more to allow for rounding.
  constexpr double widest_gap = 2.6;
  return round_length(std::min(widest_gap * length, DBL_MAX / 10));
}

std::string unit_after(double length, const std::string& unit) {
  if (unit.empty()) return {};
  return unit == "voxels" && length == 1 ? " voxel" : " " + unit;
}

std::vector<Tick> round_ticks(glm::dvec2 range, int most) {
  if (range.x > range.y) range = {range.y, range.x};
  const double largest = std::max(-range.x, range.y);
  const double spacing = (range.y - range.x) / most;
  if (!std::isnormal(spacing) || spacing < largest * 1e-14 || largest > 1e300)
    return {{range.x, as_type(fmt::format("{:.6g}", range.x))}};
  double step = round_length(spacing);
  while (count_within(range, step) > most && count_within(range, next_round_length(step)) >= 2)
    step = next_round_length(step);
  std::vector<Tick> ticks;
  for (int tick = 0; tick < count_within(range, step); ++tick) {
    const double value = (std::ceil(range.x / step - slack) + tick) * step + 0.0;
    ticks.push_back({value, tick_label(value, step, largest)});
  }
  return ticks;
}

std::vector<Tick> logarithmic_ticks(glm::dvec2 range, int most) {
  if (range.x > range.y) range = {range.y, range.x};
  const int first = exponent_of(range.x);
  const int last = exponent_of(range.y);
  const auto ticks_at = [&](std::initializer_list<int> digits, int stride) {
    std::vector<Tick> ticks;
    for (int exponent = first; exponent <= last; ++exponent) {
      for (const int digit : digits) {
        const double value = std::strtod(fmt::format("{}e{}", digit, exponent).c_str(), nullptr);
        if (exponent % stride == 0 && value >= range.x * (1 - slack) && value <= range.y * (1 + slack))
          ticks.push_back({value, as_type(first > -4 && last < 5 ? fmt::format("{:g}", value)
                                                                 : fmt::format("{:.0e}", value))});
      }
    }
    return ticks;
  };
  std::vector<Tick> ticks = ticks_at({1, 2, 5}, 1);
  if (ticks.size() < 3) return round_ticks(range, most);
  for (int stride = 1; std::ssize(ticks) > most; ++stride) {
    std::vector<Tick> fewer = ticks_at({1}, stride);
    if (fewer.size() < 2) break;
    ticks = std::move(fewer);
  }
  return ticks;
}

std::string as_type(std::string number) {
  if (const size_t mark = number.find('e'); mark != std::string::npos) {
    const std::string digits = number.substr(0, mark);
    number =
        fmt::format("{}10^{{{}}}", digits == "1" ? "" : digits + "×", std::stoi(number.substr(mark + 1)));
  }
  for (size_t place = 0; (place = number.find('-')) != std::string::npos;) number.replace(place, 1, "−");
  return number;
}

}  // namespace isolens
