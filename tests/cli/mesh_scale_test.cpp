#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/cli/program.h"

namespace isolens::test {

TEST_CASE_METHOD(Sandbox, "A scale applies to the mesh file, and not to the measures", "[cli]") {
  write("spike.nrrd", spike_nrrd());
  const Outcome doubled =
      run({"mesh", "spike.nrrd", "--level", "-500", "--points", "--scale", "2", "-o", "a.obj"});
  CHECK_THAT(read("a.obj"), Catch::Matchers::ContainsSubstring("\nv 23 48 78"));
  CHECK_THAT(doubled.out, Catch::Matchers::ContainsSubstring(" 7 mm"));
  CHECK(run({"mesh", "spike.nrrd", "--scale", "2"}).exit_code == 2);
  CHECK(run({"mesh", "spike.nrrd", "--scale", "0", "-o", "a.stl"}).exit_code == 2);
}

TEST_CASE_METHOD(Sandbox, "a failed test says which field of a file has changed", "[cli]") {
  write("ball.npy", ball_npy([](double distance, int, int) { return 36 - distance * distance; }));
  REQUIRE(run({"render", "ball.npy", "--level", "0", "--colour-array", "gradient", "--size", "64x48", "-o",
               "a.png"})
              .exit_code == 0);
  write("ball.npy", ball_npy([](double distance, int, int) { return 8 - distance; }));
  CHECK_THAT(run({"test", "a.png"}).out,
             Catch::Matchers::ContainsSubstring("ball.npy --derive gradient gives"));
}

}  // namespace isolens::test
