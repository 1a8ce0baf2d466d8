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

TEST_CASE_METHOD(Sandbox, "The mesh of a large volume starts with a note if its level is a guess", "[cli]") {
  write("large.zarr/.zarray",
        R"({"zarr_format": 2, "shape": [8192, 8192, 8192], "chunks": [32, 32, 32], "dtype": "<f4",
      "fill_value": 0.5, "order": "C", "compressor": null, "filters": null, "dimension_separator": "."})");
  const auto notes_with = [&](const std::string& flag, const std::string& value) {
    const Outcome outcome = run({"mesh", "large.zarr", "--crop", "0,0,0,31,31,31", flag, value});
    CHECK(outcome.exit_code == 0);
    return outcome.err;
  };
  const auto tells_of_guess = Catch::Matchers::ContainsSubstring("is a guess from a sample");
  CHECK_THAT(notes_with("--inside", "above"), tells_of_guess);
  CHECK_THAT(notes_with("--level", "1"), !tells_of_guess);
}

TEST_CASE_METHOD(Sandbox, "A failed test says which field of a file has changed", "[cli]") {
  write("ball.npy", ball_npy([](double distance, int, int) { return 36 - distance * distance; }));
  REQUIRE(run({"render", "ball.npy", "--level", "0", "--colour-array", "gradient", "--size", "64x48", "-o",
               "a.png"})
              .exit_code == 0);
  write("ball.npy", ball_npy([](double distance, int, int) { return 8 - distance; }));
  CHECK_THAT(run({"test", "a.png"}).out,
             Catch::Matchers::ContainsSubstring("ball.npy --derive gradient gives"));
}

TEST_CASE_METHOD(Sandbox, "A failed test of a series does not blame its first file", "[cli]") {
  for (const char* const name : {"step1.npy", "step2.npy"})
    write(name, ball_npy([](double distance, int, int) { return 6 - distance; }));
  REQUIRE(run({"render", "step1.npy", "--sequence", "all", "--frame", "1", "--level", "0", "--size", "64x48",
               "-o", "a.png"})
              .exit_code == 0);
  write("step2.npy", ball_npy([](double distance, int, int) { return 4 - distance; }));
  CHECK_THAT(run({"test", "a.png"}).out,
             Catch::Matchers::ContainsSubstring("covers all 2 files of the series"));
}

}  // namespace isolens::test
