#include "io/decode/pixel_density.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace isolens {
namespace {

/// PNG counts whole pixels in a metre, so a round density comes back changed by up to this share.
constexpr double density_tolerance = 1e-3;
constexpr double millimetres_per_inch = 25.4;
/// Pixels that are smaller than this come from a microscope, and are stated in micrometres.
constexpr double least_side_in_millimetres = 0.05;

bool is_placeholder(const PixelDensity& density) {
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= b * density_tolerance; };
  if (!is_near(density.pixels.x, density.pixels.y)) return false;
  if (density.millimetres == 0 || density.pixels.x == 1) return true;
  // These are the densities of screens, and matplotlib's.
  return std::ranges::any_of(std::array{72.0, 96.0, 100.0, 144.0}, [&](double dots_per_inch) {
    return is_near(density.pixels.x / density.millimetres * millimetres_per_inch, dots_per_inch);
  });
}

}  // namespace

void warn_of_density(const PixelDensity& density, const ReadRequest& request, Volume& volume) {
  const bool is_given = std::isnormal(density.pixels.x) && std::isnormal(density.pixels.y) &&
                        std::min(density.pixels.x, density.pixels.y) > 0;
  if (!is_given || volume.has_geometry || request.has("spacing") || is_placeholder(density)) return;
  glm::dvec2 sides = (density.millimetres > 0 ? density.millimetres : density.pixels.x) / density.pixels;
  std::string_view unit;
  if (density.millimetres > 0) unit = sides.x < least_side_in_millimetres ? " --units um" : " --units mm";
  if (unit.ends_with("um")) sides *= 1000;
  volume.warnings.push_back(fmt::format(
      "its resolution is not applied, since nothing says how far apart its slices are; with that as Z, give "
      "--spacing {:.6g},{:.6g},Z{}",
      sides.x, sides.y, unit));
}

}  // namespace isolens
