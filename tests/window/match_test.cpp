#include <catch2/catch_test_macros.hpp>

#include "fit/estimate.h"
#include "io/writers/png.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {

TEST_CASE("Match a picture finds the view, and neither it nor a failure loses the earlier one", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"head:20", "--size", "120x90"});
  const Camera earlier = viewer.camera();
  Scene truth = scene_of("head:20", {130, 100});
  truth.camera() = {.azimuth = 75, .elevation = -15, .roll = 30, .zoom = 1.2};
  truth.surfaces()[0].level = -300;
  write_png(home / "work/figure.png", render(truth));
  write_png(home / "work/blank.png", {30, 20, std::vector<Colour>(600)});
  const auto match = [&](const std::string& name) {
    viewer.click("File");
    viewer.click("Match a picture…");
    viewer.type(name);
    viewer.press("Return");
  };

  match("blank.png");
  CHECK(viewer.value("match").empty());
  CHECK(viewer.camera() == earlier);
  CHECK(viewer.value("Undo") == "no");
  match("figure.png");
  CHECK(viewer.value("match") == "Matched");
  CHECK(fit::degrees_between(viewer.camera(), truth.camera()) < 1);
  viewer.click("Undo");
  CHECK(viewer.camera() == earlier);
  CHECK(viewer.value("match").empty());
  CHECK(viewer.value("Undo") == "no");
  CHECK(viewer.quit() == 0);
}

TEST_CASE("Match a picture keeps to the memory limit", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"head:20", "--size", "120x90", "--memory-limit", "3M"});
  write_png(home / "work/figure.png", render(scene_of("head:20", {130, 100})));
  viewer.click("File");
  viewer.click("Match a picture…");
  viewer.type("figure.png");
  viewer.press("Return");
  CHECK(viewer.value("notice").starts_with("Could not match figure.png: out of memory"));
}

}  // namespace isolens::test
