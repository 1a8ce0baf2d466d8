#include "base/round_range.h"

#include <catch2/catch_test_macros.hpp>

namespace isolens {

TEST_CASE("A range is rounded outward, to steps that suit its width", "[core]") {
  CHECK(rounded_outward({-0.01234, 0.0456}, 20) == glm::dvec2(-0.013, 0.046));
  CHECK(rounded_outward({-1023.5, 3071.2}, 20) == glm::dvec2(-1100, 3100));
  CHECK(rounded_outward({-1023.5, 3071.2}, 100, 1) == glm::dvec2(-1024, 3072));
  CHECK(rounded_outward({2.5, 2.5}, 20) == glm::dvec2(2.5));
  CHECK(rounded_outward({-1e308, 1e308}, 20) == glm::dvec2(-1e308, 1e308));
}

}  // namespace isolens
