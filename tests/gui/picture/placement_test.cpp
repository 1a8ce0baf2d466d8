#include <catch2/catch_test_macros.hpp>

#include "gui/picture/placement.h"

namespace isolens::gui {

TEST_CASE("An image is centred at its true aspect", "[gui]") {
  const PixelRect viewport{100, 0, 1100, 600};
  CHECK(place_image({1000, 600}, viewport, 20, false).whole == viewport);
  CHECK(place_image({990, 300}, viewport, 20, false).magnification == 1);
  CHECK(place_image({100, 200}, viewport, 20, false).whole == PixelRect{460, 20, 740, 580});
  CHECK(place_image({4000, 1000}, viewport, 0, false).whole == PixelRect{100, 175, 1100, 425});
  CHECK(place_image({1, 16384}, viewport, 0, false).whole.width() == 1);
  CHECK(place_image({300, 200}, {}, 20, false).visible.empty());
}

TEST_CASE("A point on the screen finds the image's pixel", "[gui]") {
  const PixelRect viewport{100, 0, 1100, 600};
  const Placement fitted = place_image({4000, 1000}, viewport, 0, false);
  CHECK(fitted.pixel_at({100, 175}) == glm::ivec2(0, 0));
  CHECK(fitted.pixel_at({1099.9, 424.9}) == glm::ivec2(3999, 999));
  CHECK_FALSE(fitted.pixel_at({600, 174}));

  const Placement cropped = place_image({4000, 1000}, viewport, 0, true);
  CHECK(cropped.visible == viewport);
  CHECK(cropped.pixel_at({100, 0}) == glm::ivec2(1500, 200));
}

}  // namespace isolens::gui
