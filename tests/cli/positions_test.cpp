// Positions and measures must say what they are.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "export/command_line.h"
#include "io/formats/png/read_image.h"
#include "io/scene/open_scene.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

TEST_CASE_METHOD(Sandbox, "Positions are typed and shown in the system that is named, and JSON stays LPS",
                 "[cli]") {
  write("a.nrrd", spike_nrrd());
  CHECK_THAT(run({"mesh", "a.nrrd", "--level=-500"}).out,
             ContainsSubstring("(10.5, 23, 37.5) to (11.5, 25, 40.5) mm, LPS"));
  CHECK_THAT(run({"mesh", "a.nrrd", "--level=-500", "--coordinates", "ras"}).out,
             ContainsSubstring("(-11.5, -25, 37.5) to (-10.5, -23, 40.5) mm, RAS"));
  CHECK(run_json({"mesh", "a.nrrd", "--level=-500", "--coordinates", "ras"})["bounds"][0] ==
        json{10.5, 23, 37.5});
  CHECK_THAT(run({"info", "a.nrrd", "--coordinates", "ras"}).out,
             ContainsSubstring("(RAS)") && ContainsSubstring(" -20\n"));

  REQUIRE(
      run({"render", "a.nrrd", "--coordinates", "ras", "--pan=1,2,3", "--clip=1,2,3,4", "--ruler=1,2,3,4,5,6",
           "--keep=nearest", "--keep-point=7,8,9", "--size=20x20", "-o", "a.png", "--save-scene", "a.json"})
          .exit_code == 0);
  const json scene = json::parse(read("a.json"));
  CHECK(scene["coordinates"] == "ras");
  CHECK(scene["pan"] == json{-1, -2, 3});
  CHECK(scene["clip"] == json{-1, -2, 3, 4});
  CHECK(scene["ruler"] == json{-1, -2, 3, -4, -5, 6});
  CHECK(scene["surfaces"][0]["keep_point"] == json{-7, -8, 9});
  Progress progress;
  CHECK_THAT(render_command_line(open_scene({path() / "a.json"}, progress).scene, "b.png"),
             ContainsSubstring("--coordinates ras") && ContainsSubstring("--pan 1,2,3") &&
                 ContainsSubstring("--clip 1,2,3,4"));
  CHECK_THAT(run({"mesh", "sphere:8", "--coordinates", "ras"}).err,
             ContainsSubstring("--coordinates has no effect"));
}

TEST_CASE_METHOD(Sandbox, "Neurological slices have the patient's left on the left", "[cli]") {
  write("a.nrrd", spike_nrrd());
  // The spike lies to the patient's right of the middle.
  const auto spike_column = [&](const char* orientation) {
    REQUIRE(run({"render", "a.nrrd", "--level=none", "--slices", "--slice-cursor=3,0,3",
                 "--slice-window=-1000,0", "--size=600x480", orientation, "-o", "a.png"})
                .exit_code == 0);
    const Image image = read_png(path() / "a.png");
    const auto row = std::span(image.pixels).subspan(size_t{80} * 600, 600);
    return std::ranges::max_element(row, {}, &Colour::red) - row.begin();
  };
  CHECK(spike_column("--no-neurological") < 498);
  CHECK(spike_column("--neurological") > 502);
}

TEST_CASE_METHOD(Sandbox, "Bounds far from the origin are printed with digits that tell them apart",
                 "[cli]") {
  std::string nrrd = spike_nrrd();
  write("a.nrrd", nrrd.replace(nrrd.find("(10,"), 4, "(500000000,"));
  CHECK_THAT(run({"mesh", "a.nrrd", "--level=-500"}).out,
             ContainsSubstring("(500000000.5, 23, 37.5) to (500000001.5, 25,"));
}

TEST_CASE_METHOD(Sandbox, "A table of measures says what smoothing and cuts went into it", "[cli]") {
  REQUIRE(
      run({"mesh", "sphere:16", "--smooth=1.5", "--crop=1,1,1,9,9,9", "--clip=1,0,0,2", "--cap",
           "--keep=largest", "--smooth-mesh=3", "--decimate=0.5", "--surface-name=a, b", "--csv", "a.csv"})
          .exit_code == 0);
  CHECK_THAT(read("a.csv"),
             ContainsSubstring(
                 "unit,name,wrap,smooth,crop,clip,cap,clean_cuts,drop_nan,min_piece,keep,keep_point,pieces_"
                 "before_cuts,smooth_mesh,decimate,") &&
                 ContainsSubstring(",\"a, b\",,1.5,1 1 1 9 9 9,1 0 0 2,true,,,,largest,,,3,0.5,"));
}

TEST_CASE_METHOD(Sandbox, "A GPU that is named is not replaced by the CPU", "[cli]") {
  CHECK(run({"mesh", "sphere:8", "--device", "999"}).exit_code == 4);
  CHECK(run({"mesh", "sphere:8", "--device", "0", "--backend", "cpu"}).exit_code == 2);
}

}  // namespace
}  // namespace isolens::test
