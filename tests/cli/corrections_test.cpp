// A baseline from an earlier renderer may show something that was wrong, and a failed test must say so.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "io/formats/png/read_image.h"
#include "io/writers/png.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Makes a.png a baseline of renderer 1, and spoils one of its pixels.
void age_baseline(const Sandbox& box, Words arguments) {
  auto scene = box.render_scene(std::move(arguments), "30x20");
  scene["renderer"] = 1;
  Image image = read_png((box / "a.png").string());
  image.pixels.front().red ^= 0x80;
  write_png(box / "a.png", image, scene.dump());
}

TEST_CASE_METHOD(Sandbox, "A correction is named only for the scenes that it changes", "[cli]") {
  const auto [element, is_corrected] = GENERATE(table<std::string, bool>({{"92", true}, {"6", false}}));
  write("atom.cube",
        "a\nb\n1 0 0 0\n2 1 0 0\n2 0 1 0\n2 0 0 1\n" + element + " 0 0.5 0.5 0.5\n0 1 2 3 4 5 6 7\n");
  age_baseline(*this, {"atom.cube"});
  const Outcome tested = run({"test", "a.png"});
  CHECK(tested.exit_code == 1);
  const auto names_it = ContainsSubstring("radii and colours of some elements");
  CHECK(names_it.match(tested.out) == is_corrected);
  CHECK(names_it.match(run({"info", "a.png"}).err) == is_corrected);
}

TEST_CASE_METHOD(Sandbox, "Corrections of NaN, of large offsets and of readers are named", "[cli]") {
  write("nan.npy", ball_npy([](double distance, int, int) { return distance < 5 ? -1 : NAN; }));
  age_baseline(*this, {"nan.npy", "--level=-0.5", "--inside=below"});
  CHECK_THAT(run({"test", "a.png"}).out, ContainsSubstring("NaN was inside"));
  write("far.npy", ball_npy([](double distance, int, int) { return 1e9 - distance; }));
  age_baseline(*this, {"far.npy", "--slices"});
  CHECK_THAT(run({"test", "a.png"}).out, ContainsSubstring("far from zero") && !ContainsSubstring("NaN"));

  const auto grid_to = [](const std::string& last) {
    return "# vtk DataFile Version 3.0\nt\nASCII\nDATASET RECTILINEAR_GRID\nDIMENSIONS 3 2 2\nX_COORDINATES "
           "3 int\n0 1 " +
           last +
           "\nY_COORDINATES 2 int\n0 1\nZ_COORDINATES 2 int\n0 1\nPOINT_DATA 12\nSCALARS a int\n0 1 2 0 1 2 "
           "0 1 2 0 1 2\n";
  };
  write("a.vtk", grid_to("2"));
  age_baseline(*this, {"a.vtk"});
  write("a.vtk", grid_to("5"));
  CHECK_THAT(run({"test", "a.png"}).out, ContainsSubstring("uneven coordinates were not applied"));
}

}  // namespace
}  // namespace isolens::test
