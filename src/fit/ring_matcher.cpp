#include "fit/ring_matcher.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "kernels/shared/shade/lighting.h"

namespace isolens::fit {
namespace {

/// The rings reach this many times the footprint's spread.
constexpr double outer_radius = 2.1;
constexpr double spoke_angle = 2 * std::numbers::pi / RingMatcher::spokes;

/// Converts between pixels and the footprint's coordinates.
struct Grid {
  int width, height;

  double half_side() const { return std::min(width, height) / 2.0; }
  glm::dvec2 position(int x, int y) const {
    return glm::dvec2(x + 0.5 - width / 2.0, height / 2.0 - y - 0.5) / half_side();
  }
  /// Returns -1 outside the image.
  ptrdiff_t pixel(const glm::dvec2& position) const {
    const double x = position.x * half_side() + width / 2.0;
    const double y = height / 2.0 - position.y * half_side();
    if (x < 0 || y < 0 || x >= width || y >= height) return -1;
    return static_cast<ptrdiff_t>(y) * width + static_cast<ptrdiff_t>(x);
  }
};

template <class IsCovered>
Footprint footprint_of(const Grid& grid, IsCovered is_covered) {
  double count = 0;
  double squares = 0;
  glm::dvec2 sum(0);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      if (!is_covered(static_cast<size_t>(y) * grid.width + x)) continue;
      const glm::dvec2 position = grid.position(x, y);
      ++count;
      sum += position;
      squares += glm::dot(position, position);
    }
  }
  if (count == 0) return {};
  const glm::dvec2 centre = sum / count;
  return {centre, std::sqrt(std::max(squares / count - glm::dot(centre, centre), 0.0))};
}

/// Spokes run anticlockwise. Both arguments may lie between two cells.
glm::dvec2 ring_offset(double ring, double spoke) {
  return glm::dvec2(std::cos(spoke * spoke_angle), std::sin(spoke * spoke_angle)) *
         ((ring + 0.5) * outer_radius / RingMatcher::rings);
}

}  // namespace

RingMatcher::RingMatcher(const Target& target) {
  const Grid grid{target.image.width, target.image.height};
  target_ = footprint_of(grid, [&](size_t pixel) { return target.subject[pixel]; });
  constexpr int fineness = 6;
  const auto within_cell = [](int part) { return 1.5 * ((part + 0.5) / fineness - 0.5); };
  const float mean_brightness = std::max(brightness(target.mean_colour), 1e-6F);
  for (int cell = 0; cell < cells; ++cell) {
    const int ring = cell / spokes;
    float seen = 0;
    for (int sample = 0; sample < fineness * fineness; ++sample) {
      const glm::dvec2 offset =
          ring_offset(ring + within_cell(sample / fineness), cell % spokes + within_cell(sample % fineness));
      const ptrdiff_t pixel = grid.pixel(target_.centre + offset * target_.spread);
      if (pixel < 0) continue;
      ++seen;
      if (!target.subject[pixel]) continue;
      ++coverage_[cell];
      shades_[cell] += brightness(target.linear.pixels[pixel]) / mean_brightness;
    }
    if (seen == 0) continue;
    shades_[cell] /= std::max(coverage_[cell], 1.0F);
    coverage_[cell] /= seen;
    weights_[cell] = static_cast<float>(ring) + 0.5F;
  }

  for (int row = 0; row < 2 * tilts; ++row) {
    const double tilt = (row % tilts + 0.5) / tilts * std::numbers::pi / 2;
    for (int spoke = 0; spoke < spokes; ++spoke) {
      // View space has +x to the left.
      const kernels::Double3 normal{-std::sin(tilt) * std::cos(spoke * spoke_angle),
                                    std::sin(tilt) * std::sin(spoke * spoke_angle), -std::cos(tilt)};
      const kernels::Float3 lit =
          kernels::light(kernels::convert<float>(normal), row >= tilts, {0.6F, 0.6F, 0.6F});
      lit_[row][spoke] = brightness({lit.x, lit.y, lit.z});
    }
  }
}

RingMatcher::Match RingMatcher::match(std::span<const kernels::Fragment> view, int side) const {
  const Grid grid{side, side};
  const auto is_covered = [&](size_t pixel) { return std::isfinite(view[pixel].depth); };
  Match best{std::numeric_limits<double>::infinity(), 0, footprint_of(grid, is_covered)};
  if (best.view.spread == 0) return best;

  struct Covered {
    int ring_start, spoke, lit_row, direction;
  };
  std::vector<Covered> covered;
  float mismatch_if_empty = 0;
  for (int cell = 0; cell < cells; ++cell) {
    mismatch_if_empty += weights_[cell] * coverage_[cell];
    const int ring = cell / spokes;
    const ptrdiff_t pixel =
        grid.pixel(best.view.centre + ring_offset(ring, cell % spokes) * best.view.spread);
    if (pixel < 0 || !is_covered(pixel)) continue;
    const kernels::Float3 normal = kernels::unpack_normal(view[pixel].normal);
    const auto tilt =
        static_cast<int>(std::acos(std::clamp(-normal.z, 0.0F, 1.0F)) * 2 / std::numbers::pi * tilts);
    const auto direction = static_cast<int>(std::lround(std::atan2(normal.y, -normal.x) / spoke_angle));
    covered.push_back({ring * spokes, cell % spokes,
                       (view[pixel].side & 1) * tilts + std::min(tilt, tilts - 1), direction + spokes});
  }

  constexpr double shade_weight = 0.5;
  for (int roll = 0; roll < spokes; ++roll) {
    float outline = mismatch_if_empty;
    float shared = 0, own_sum = 0, own_squares = 0, target_sum = 0, target_squares = 0, products = 0;
    for (const Covered& sample : covered) {
      const int cell = sample.ring_start + (sample.spoke + roll) % spokes;
      const float weight = weights_[cell] * coverage_[cell];
      const float own = lit_[sample.lit_row][(sample.direction + roll) % spokes];
      outline += weights_[cell] - 2 * weight;
      shared += weight;
      own_sum += weight * own;
      own_squares += weight * own * own;
      target_sum += weight * shades_[cell];
      target_squares += weight * shades_[cell] * shades_[cell];
      products += weight * own * shades_[cell];
    }
    const float variances =
        (shared * own_squares - own_sum * own_sum) * (shared * target_squares - target_sum * target_sum);
    const float correlation =
        variances > 0 ? (shared * products - own_sum * target_sum) / std::sqrt(variances) : 0;
    const double mismatch = outline / mismatch_if_empty + shade_weight * (1 - correlation);
    if (mismatch < best.mismatch) best = {mismatch, roll * 360.0 / spokes, best.view};
  }
  return best;
}

}  // namespace isolens::fit
