#include <catch2/catch_test_macros.hpp>

TEST_CASE("The window under real input", "[window]") {
  SKIP("the window tests need Linux, and the headers of libX11 and libXtst when CMake runs");
}
