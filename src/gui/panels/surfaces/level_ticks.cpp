#include "gui/panels/surfaces/level_ticks.h"

#include <algorithm>
#include <cmath>

namespace isolens::gui {
namespace {

std::vector<double> round_values(const LevelRange& range, double least_step) {
  std::vector<double> ticks{0};
  const double reach = std::max(std::abs(range.min), std::abs(range.max));
  if (range.knee > 0 && range.max - range.min > 0.9 * reach && reach > 10 * range.knee) {
    const auto top = static_cast<int>(std::floor(std::log10(reach)));
    for (int power = top; power > top - 40 && std::pow(10.0, power) >= std::max(range.knee, least_step);
         --power)
      ticks.insert(ticks.end(), {std::pow(10.0, power), -std::pow(10.0, power)});
    return ticks;
  }
  const double least = range.max / 6 - range.min / 6;
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  const double step = std::max(decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : 2), least_step);
  for (int i = 0; i < 7; ++i) ticks.push_back((std::ceil(range.min / step) + i) * step + 0.0);
  return ticks;
}

}  // namespace

std::vector<double> level_ticks(const LevelRange& range, bool whole_numbers) {
  std::vector<double> ticks;
  for (const double value : round_values(range, whole_numbers ? 1 : 0)) {
    if (value >= range.min && value <= range.max && std::ranges::count(ticks, value) == 0)
      ticks.push_back(value);
  }
  return ticks;
}

}  // namespace isolens::gui
