// Pictures are made in floats, which cannot hold every range of values that a volume can.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>

#include "volume/volume_info.h"

namespace isolens {

/// Brings values to where floats can tell them apart.
struct ValueScale {
  double offset = 0;
  double factor = 1;

  double operator()(double value) const { return (value - offset) * factor; }
  glm::dvec2 operator()(const glm::dvec2& range) const { return (range - offset) * factor; }
  bool is_identity() const { return *this == ValueScale(); }
  bool operator==(const ValueScale&) const = default;
};

/// It is the identity if floats resolve `range` as the volume's values are, and otherwise takes it to 0 to 1.
inline ValueScale scale_for(const VolumeInfo& volume, const glm::dvec2& range) {
  // A float then resolves a thousandth of the range, which is a quarter of a step of grey.
  constexpr double most_size_over_width = 0x1p14;
  // Products and differences of sizes between this and its inverse stay well within a float.
  constexpr double largest_size = 1e30;
  const double width = std::abs(range.y - range.x);
  const double size = std::max({std::abs(range.x), std::abs(range.y), std::abs(volume.intercept)});
  const auto fits = [&](double length) { return length < largest_size && length > 1 / largest_size; };
  const double slope = std::abs(volume.slope);
  if (size < width * most_size_over_width && fits(width) && fits(width / slope) && fits(slope)) return {};
  // A range of no width is a threshold, which any factor leaves as it is.
  return std::isnormal(width) ? ValueScale{range.x, 1 / width} : ValueScale();
}

}  // namespace isolens
