#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

#include "gui/widgets/slider_scale.h"

namespace isolens::gui {

TEST_CASE("A slider gives short decimals, in order, and its exact ends", "[gui]") {
  const double huge = std::numeric_limits<double>::max();
  for (const SliderScale& scale :
       {SliderScale{0, 255}, SliderScale{-1024.25, 3071}, SliderScale{1e-30, 3e-30},
        SliderScale{1e6, 1e6 + 1}, SliderScale{-huge, huge}, SliderScale{0, 300, 0.02}}) {
    CAPTURE(scale.min, scale.max);
    CHECK(scale.value_at(-0.1) == scale.min);
    CHECK(scale.value_at(1) == scale.max);
    for (int pixel = 1; pixel < 300; ++pixel) {
      const double value = scale.value_at(pixel / 300.0);
      REQUIRE(value > scale.value_at((pixel - 1) / 300.0));
      REQUIRE(std::abs(scale.position_of(value) * 300 - pixel) < 0.5);
    }
  }
  CHECK(SliderScale{0, 255}.value_at(1 / 3.1) == 82.3);
  CHECK(SliderScale{.max = 19, .whole_numbers = true}.value_at(0.4) == 8);
}

TEST_CASE("The slider of a constant volume stays at its value", "[gui]") {
  const SliderScale scale{7, 7};
  CHECK(scale.position_of(7) == 0.5);
  CHECK(scale.value_at(0.3) == 7);
}

}  // namespace isolens::gui
