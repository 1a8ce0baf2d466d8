#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>
#include <vector>

#include "gui/jobs/screenshots.h"
#include "gui/widgets/level_ticks.h"
#include "gui/widgets/slider_scale.h"
#include "gui/widgets/text.h"
#include "gui/window/placement.h"
#include "io/open/file_order.h"

namespace isolens::gui {

TEST_CASE("The histogram of whole numbers has no tick between two of them", "[gui]") {
  CHECK(level_ticks({0, 2}, false) == std::vector{0.0, 0.5, 1.0, 1.5, 2.0});
  CHECK(level_ticks({-0.5, 2.5}, true) == std::vector{0.0, 1.0, 2.0});
  CHECK(level_ticks({0, 25}, true) == std::vector{0.0, 5.0, 10.0, 15.0, 20.0, 25.0});
  CHECK(level_ticks({0, 300, 0.05}, true) == std::vector{0.0, 100.0, 10.0, 1.0});
}

TEST_CASE("Any file name is shown as one line of valid UTF-8", "[gui]") {
  CHECK(printable("crâne %s ## 頭 🧠.nii") == "crâne %s ## 頭 🧠.nii");
  CHECK(printable("a\nb\t\x7f") == R"(a\x0ab\x09\x7f)");
  CHECK(printable("caf\xe9.nii") == R"(caf\xe9.nii)");
  CHECK(printable("\xc0\x80 \xed\xa0\x80 \xe2\x82") == R"(\xc0\x80 \xed\xa0\x80 \xe2\x82)");
}

TEST_CASE("Counts, sizes and times read at a glance", "[gui]") {
  CHECK(format_count(999) == "999");
  CHECK(format_count(100000) == "100,000");
  CHECK(format_count(2016042) == "2,016,042");
  CHECK(format_bytes(999) == "999 B");
  CHECK(format_bytes(999999) == "1.0 MB");
  CHECK(format_bytes(35192920) == "35 MB");
  CHECK(format_milliseconds(0.254) == "0.25 ms");
  CHECK(format_milliseconds(12.34) == "12.3 ms");
  CHECK(format_milliseconds(1234.4) == "1234 ms");
  CHECK(format_number(-0.0) == "0");
  CHECK(format_range({}) == "no finite values");
}

TEST_CASE("A typed number is read whole or refused", "[gui]") {
  CHECK(parse_typed_number(" +80.5 ") == 80.5);
  CHECK(parse_typed_number("-2e-3") == -0.002);
  for (const char* text : {"", " ", "1,500", "12px", "nan", "inf", "1e999", "+-1"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_typed_number(text));
  }
}

TEST_CASE("Names sort as people count", "[gui]") {
  const std::vector<std::string> sorted{"a", "A1", "a02", "a2", "a9", "a10", "a99999999999999999999999", "B"};
  std::vector<std::string> names(sorted.rbegin(), sorted.rend());
  std::ranges::sort(names, is_naturally_before);
  CHECK(names == sorted);
}

TEST_CASE("A screenshot is named after its volume", "[gui]") {
  CHECK(screenshot_stem("brain.nii.gz") == "brain");
  CHECK(screenshot_stem("scan.v2.nrrd") == "scan.v2");
  CHECK(screenshot_stem("gyroid:256:32") == "gyroid-256-32");
  CHECK(screenshot_stem("--a\nb.npy") == "a-x0ab");
  CHECK(screenshot_stem("") == "isolens");
  CHECK(screenshot_stem(std::string(99, 'a') + "é and more.npy") == std::string(99, 'a'));
}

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
