#include <catch2/catch_test_macros.hpp>

#include "gui/panels/surfaces/level_ticks.h"

namespace isolens::gui {

TEST_CASE("The histogram of whole numbers has no tick between two of them", "[gui]") {
  CHECK(level_ticks({0, 2}, false) == std::vector{0.0, 0.5, 1.0, 1.5, 2.0});
  CHECK(level_ticks({-0.5, 2.5}, true) == std::vector{0.0, 1.0, 2.0});
  CHECK(level_ticks({0, 25}, true) == std::vector{0.0, 5.0, 10.0, 15.0, 20.0, 25.0});
  CHECK(level_ticks({0, 300, 0.05}, true) == std::vector{0.0, 100.0, 10.0, 1.0});
}

}  // namespace isolens::gui
