#include "scene/colours/colour_maps.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <glm/common.hpp>

#include "kernels/shared/shade/pixel.h"
#include "scene/colours/standard_maps.h"

namespace isolens {
namespace {

/// A colour in Oklab. The hue is in degrees.
struct Stop {
  double lightness, chroma, hue;
};

std::array<Stop, 5> stops_of(ColourMap map) {
  // clang-format off
  switch (map) {
    case ColourMap::ocean:    return {{{0.40, 0.14, 298}, {0.53, 0.11, 250}, {0.66, 0.11, 196}, {0.79, 0.16, 148}, {0.92, 0.17, 104}}};
    case ColourMap::ember:    return {{{0.36, 0.15, 296}, {0.51, 0.19, 338}, {0.66, 0.19, 384}, {0.81, 0.15, 426}, {0.96, 0.09, 462}}};
    case ColourMap::balance:  return {{{0.54, 0.20, 26},  {0.75, 0.13, 34},  {0.96, 0, 0},      {0.75, 0.11, 248}, {0.54, 0.18, 260}}};
    case ColourMap::spectrum: return {{{0.66, 0.16, 268}, {0.74, 0.12, 208}, {0.78, 0.17, 146}, {0.80, 0.16, 86},  {0.68, 0.19, 26}}};
    case ColourMap::hot:      return {{{0.52, 0.21, 29},  {0.64, 0.22, 36},  {0.75, 0.18, 60},  {0.86, 0.17, 88},  {0.97, 0.17, 108}}};
    case ColourMap::cold:     return {{{0.47, 0.25, 264}, {0.58, 0.21, 257}, {0.70, 0.16, 242}, {0.81, 0.14, 216}, {0.92, 0.12, 186}}};
    default:                  break;
  }
  // clang-format on
  return {{{0.30, 0, 0}, {0.47, 0, 0}, {0.64, 0, 0}, {0.81, 0, 0}, {0.98, 0, 0}}};
}

kernels::Float3 to_linear(const Stop& stop) {
  const auto turn = kernels::sincos_degrees(stop.hue);
  const double a = stop.chroma * turn.cosine;
  const double b = stop.chroma * turn.sine;
  const auto cone = [&](double of_a, double of_b) {
    const double root = stop.lightness + of_a * a + of_b * b;
    return root * root * root;
  };
  const kernels::Double3 cones{cone(0.39634, 0.21580), cone(-0.10556, -0.06385), cone(-0.08948, -1.29149)};
  const auto channel = [&](const kernels::Double3& weights) {
    return static_cast<float>(std::clamp(dot(weights, cones), 0.0, 1.0));
  };
  return {channel({4.07674, -3.30771, 0.23097}), channel({-1.26844, 2.60976, -0.34132}),
          channel({-0.00420, -0.70341, 1.70761})};
}

kernels::Float3 sample_at(std::string_view table, size_t place) {
  const auto channel = [&](size_t part) {
    const char* const digits = &table[6 * place + 2 * part];
    uint8_t code = 0;
    std::from_chars(digits, digits + 2, code, 16);
    return kernels::decode_srgb(code);
  };
  return {channel(0), channel(1), channel(2)};
}

kernels::Float3 standard_colour(std::string_view table, double share) {
  const size_t steps = table.size() / 6 - 1;
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(steps);
  const size_t step = std::min(static_cast<size_t>(place), steps - 1);
  const kernels::Float3 from = sample_at(table, step);
  return from + (sample_at(table, step + 1) - from) * static_cast<float>(place - static_cast<double>(step));
}

}  // namespace

kernels::Float3 map_colour(ColourMap map, double share) {
  for (const auto& [standard, table] : standard_maps) {
    if (standard == map) return standard_colour(table, share);
  }
  const auto stops = stops_of(map);
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const size_t step = std::min(static_cast<size_t>(place), stops.size() - 2);
  const Stop& from = stops[step];
  const Stop& to = stops[step + 1];
  const double part = place - static_cast<double>(step);
  // Grey has no hue of its own.
  const double hue = glm::mix(from.chroma > 0 ? from.hue : to.hue, to.chroma > 0 ? to.hue : from.hue, part);
  return to_linear(
      {glm::mix(from.lightness, to.lightness, part), glm::mix(from.chroma, to.chroma, part), hue});
}

Colour map_swatch(ColourMap map, double share) {
  const kernels::Float3 linear = map_colour(map, share);
  return {kernels::encode_srgb(linear.x), kernels::encode_srgb(linear.y), kernels::encode_srgb(linear.z)};
}

}  // namespace isolens
