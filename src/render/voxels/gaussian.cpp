#include "render/voxels/gaussian.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

/// This is in steps squared. Less would move no vertex visibly, and comes from rounding in a file's axes.
constexpr double least_variance = 1e-4;
/// A bell is cut off this many deviations out, where it has fallen to 0.2% of its top.
constexpr double cut_off_deviations = 3.5;
/// This many halvings find a width to more digits than the weights, which are floats, can show.
constexpr int bisection_rounds = 40;
/// The limit keeps the steps short, even on a grid that is all but flat.
constexpr int max_reduction_rounds = 8;

/// A bell that is sampled and cut off has less variance than its width says, so the width is searched for.
kernels::BlurPass pass_with_variance(const glm::dvec3& step, double variance) {
  kernels::BlurPass pass{{static_cast<int>(step.x), static_cast<int>(step.y), static_cast<int>(step.z)}};
  pass.radius = static_cast<int>(
      std::min<double>(std::ceil(cut_off_deviations * std::sqrt(variance)), kernels::max_blur_radius));
  double low = 0;
  double high = 2 * variance + 1;
  for (int round = 0; round < bisection_rounds; ++round) {
    const double width = (low + high) / 2;
    const auto bell = [&](int distance) { return kernels::exponential(-0.5 * distance * distance / width); };
    double total = 1;
    double moment = 0;
    for (int distance = 1; distance <= pass.radius; ++distance) {
      total += 2 * bell(distance);
      moment += 2 * bell(distance) * distance * distance;
    }
    for (int distance = 1; distance <= pass.radius; ++distance)
      pass.weights[distance - 1] = static_cast<float>(bell(distance) / total);
    (moment < variance * total ? low : high) = width;
  }
  return pass;
}

/// Each entry picks two of four things, and then lists the other two.
constexpr std::array<std::array<int, 4>, 6> pairs{
    {{0, 3, 1, 2}, {1, 3, 2, 0}, {2, 3, 0, 1}, {0, 1, 2, 3}, {0, 2, 1, 3}, {1, 2, 0, 3}}};

}  // namespace

// Selling's reduction finds four whole vectors that sum to zero and are pairwise obtuse under the covariance.
// Each pair then gives the variance along the cross product of the other two.
std::vector<kernels::BlurPass> gaussian_passes(const glm::dmat3& axes, double sigma) {
  const double finest = std::min({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  const glm::dmat3 to_voxels = glm::inverse(axes / finest) * sigma;
  std::array<glm::dvec3, 4> base{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, -1, -1}}};
  const auto variance_of = [&](const std::array<int, 4>& pair) {
    return -glm::dot(base[pair[0]] * to_voxels, base[pair[1]] * to_voxels);
  };
  for (int round = 0; round < max_reduction_rounds; ++round) {
    const auto acute = std::ranges::min(pairs, {}, variance_of);
    if (variance_of(acute) > -least_variance) break;
    base[acute[2]] += base[acute[0]];
    base[acute[3]] += base[acute[0]];
    base[acute[0]] *= -1;
  }
  std::vector<kernels::BlurPass> passes;
  for (const auto& pair : pairs) {
    if (variance_of(pair) >= least_variance)
      passes.push_back(pass_with_variance(glm::cross(base[pair[2]], base[pair[3]]), variance_of(pair)));
  }
  return passes;
}

}  // namespace isolens
