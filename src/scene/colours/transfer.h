// A transfer function gives each value of a volume a colour and an opacity.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/image.h"

namespace isolens {

struct SceneField;

struct TransferPoint {
  double value = 0;
  Colour colour;
  /// This is the opacity of a path as long as the volume's smallest spacing.
  double opacity = 0;

  bool operator==(const TransferPoint&) const = default;
};

/// The values never fall. It is linear between the points, and constant beyond them.
using Transfer = std::vector<TransferPoint>;

inline constexpr size_t most_transfer_points = 256;
/// The distance between any two values must fit a double.
inline constexpr double largest_transfer_value = 1e300;

/// The colour is in sRGB, from 0 to 1.
struct TransferValue {
  glm::dvec3 colour{0};
  double opacity = 0;
};

/// Returns the values of the first point and of the last.
inline glm::dvec2 span_of(const Transfer& transfer) {
  return {transfer.front().value, transfer.back().value};
}

/// A value's place within the span is first raised to the power `gamma`.
double with_gamma(const Transfer& transfer, double gamma, double value);
TransferValue transfer_at(const Transfer& transfer, double value);

/// Reads V:#rrggbb:A,... Throws a SettingError that names the point at fault.
Transfer parse_transfer(const SceneField& field, std::string_view text);
std::string transfer_text(const Transfer& transfer);

/// Shifts and stretches the function so that it spans these values.
void set_span(Transfer& transfer, const glm::dvec2& span);
/// Gives each point the hue of `colour`, and keeps its brightness relative to the others.
void tint(Transfer& transfer, Colour colour);

}  // namespace isolens
