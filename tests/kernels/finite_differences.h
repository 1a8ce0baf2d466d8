#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "tests/support/repeatable.h"

namespace isolens::testing {

inline std::vector<float> random_floats(Random& random, size_t count, float low = -1, float high = 1) {
  std::vector<float> values(count);
  for (float& value : values) value = random.uniform(low, high);
  return values;
}

inline double weighted_sum(std::span<const float> values, std::span<const float> weights) {
  REQUIRE(values.size() == weights.size());
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i) sum += static_cast<double>(values[i]) * weights[i];
  return sum;
}

/// Compares a gradient with the change of `loss` along a random direction, to 2% of what such a change comes
/// to.
inline void check_gradient(Random& random, const std::vector<float>& input, std::span<const float> gradient,
                           float step, const std::function<double(const std::vector<float>&)>& loss) {
  std::vector<float> ahead = input;
  std::vector<float> behind = input;
  double predicted = 0;
  for (size_t i = 0; i < input.size(); ++i) {
    const float move = random.coin() ? step : -step;
    ahead[i] += move;
    behind[i] -= move;
    predicted += static_cast<double>(ahead[i] - behind[i]) * gradient[i];
  }
  const double usual_change = 2 * step * std::sqrt(weighted_sum(gradient, gradient));
  CHECK(std::abs(loss(ahead) - loss(behind) - predicted) < 0.02 * usual_change);
}

}  // namespace isolens::testing
