// The Isosurface section, and volumes that are added to a scene.
#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <sstream>

#include "io/open/open_volume.h"
#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"
#include "tests/window/running_viewer.h"
#include "volume/levels/level_profile.h"

namespace isolens::test {
namespace {

LevelRange shown_range(const RunningViewer& viewer) {
  LevelRange range;
  std::istringstream(viewer.value("level range")) >> range.min >> range.max >> range.knee;
  return range;
}

glm::ivec2 marker_at(const RunningViewer& viewer, double level) {
  constexpr int margin = 6;
  const Box plot = viewer.control("Level slider");
  const double along = shown_range(viewer).position_of(level) * (plot.size.x - 2 * margin);
  return {plot.corner.x + margin + static_cast<int>(along), plot.centre().y};
}

/// A hundred blocks of 3 x 3 x 3 voxels of 1 cm, each with its own label.
std::string labels_nrrd() {
  std::string file =
      "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 21 22 17\nspace dimension: 3\nspace units: \"cm\" \"cm\" "
      "\"cm\"\n"
      "space directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (-2,-2,-2)\nencoding: raw\n\n";
  for (int i = 0; i < 21 * 22 * 17; ++i) {
    const glm::ivec3 voxel(i % 21, i / 21 % 22, i / 21 / 22);
    const bool is_set = voxel.x % 4 != 0 && voxel.y % 4 != 0 && voxel.z % 4 != 0 && voxel.y < 20;
    file += static_cast<char>(is_set ? 1 + voxel.x / 4 + 5 * (voxel.y / 4) + 25 * (voxel.z / 4) : 0);
  }
  return file;
}

}  // namespace

TEST_CASE("Presets, markers and typed units set the levels of several surfaces", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"head:40", "--size", "160x120", "--level", "bone"});
  CHECK(viewer.value("levels") == "300.5");
  viewer.click("Suggestion 1");
  viewer.click("Add");
  viewer.click("Another surface");
  REQUIRE(viewer.value("levels") == "-500.5 300.5");
  CHECK(viewer.value("selected surface") == "2");

  viewer.drag(marker_at(viewer, -500.5), marker_at(viewer, -300));
  CHECK(viewer.value("selected surface") == "1");
  const double skin = viewer.number("Level");
  CHECK(skin == Catch::Approx(-300).margin(20));
  viewer.click("Surface 2");
  viewer.click("In sigmas");
  viewer.enter_value("Level", "2.5");
  CHECK(viewer.value("In sigmas") == "2.5 σ");
  viewer.enter_value("Level", "lots");
  CHECK(viewer.value("notice").starts_with("Level cannot be “lots”"));

  Scene scene = scene_of("head:40", {160, 120});
  apply_settings({{"level", {std::to_string(skin), "2.5sigma"}}, {"opacity", {"0.35", "1"}}}, scene);
  CHECK(viewer.screenshot() == render(scene));
  viewer.click("Show 1");
  scene.surfaces()[0].visible = false;
  CHECK(viewer.screenshot() == render(scene));

  const LevelRange usual = shown_range(viewer);
  viewer.drag(marker_at(viewer, 0), marker_at(viewer, 0), Button::wheel_up);
  CHECK(shown_range(viewer).max - shown_range(viewer).min < 0.8 * (usual.max - usual.min));
  viewer.click("Unzoom");
  CHECK(shown_range(viewer) == usual);
  viewer.click("Remove 2");
  CHECK(viewer.value("triangles") == "0");
  CHECK(viewer.value("message").starts_with("Every surface is hidden"));
}

TEST_CASE("The counts of a surface that is drawn from its visible bricks end exact", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {"gyroid:96:2", "--size", "300x300", "--zoom", "4", "--backend", "cpu"});
  Scene scene = scene_of("gyroid:96:2", {300, 300});
  scene.surfaces()[0].level = 1.25;
  viewer.enter_value("Level", "1.25");
  CHECK(viewer.value("first stage") == "Making and drawing what is seen");
  CHECK(viewer.value("counts") == "current");
  CHECK(viewer.value("triangles") ==
        std::to_string(Pipeline(kernels::make_cpu_backend()).mesh(scene, 0).faces.size()));
}

TEST_CASE("The two lobes of a signed field move together until they are unlinked", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"orbital:24", "--size", "80x60"});
  viewer.enter_value("Level", "0.25");
  CHECK(viewer.value("levels") == "0.25 -0.25");
  viewer.enter_value("Opacity", "0.4");
  viewer.click("Link signs");
  viewer.enter_value("Opacity", "0.7");
  viewer.enter_value("Level", "0.5");
  CHECK(viewer.value("levels") == "0.5 -0.25");
  viewer.click("Surface 2");
  CHECK(viewer.value("Opacity") == "0.4");
}

TEST_CASE("A label map is added over a scan, in its units, and either can be removed", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string labels = home.write("labels.nrrd", labels_nrrd());
  Scene scene = scene_of("head:24", {160, 120});
  Progress progress;
  add_volume_with_surfaces(scene, open_volume(labels, progress, {{"convert-units", "mm"}}), Defaults::window);
  REQUIRE(scene.label_maps().size() == 1);
  CHECK(scene.surfaces().front().opacity == 0.07);
  {
    RunningViewer viewer(display, home,
                         {"head:24", "--size", "160x120", "--add", labels, "--level", "500.5", "--zoom",
                          fmt::to_string(scene.camera().zoom)});
    CHECK(viewer.screenshot() == render(scene));
  }

  RunningViewer viewer(display, home, {"head:24", "--size", "160x120"});
  viewer.click("Add");
  viewer.click("Another volume…");
  viewer.type(labels);
  viewer.press("Return");
  CHECK(viewer.value("notice") ==
        "Added labels.nrrd: Its coordinates were converted to mm. The outer surface is now translucent.");

  CHECK(viewer.screenshot() == render(scene));
  CHECK(viewer.value("labels rows") == "100");
  viewer.click("Show");
  viewer.click("No labels");
  viewer.click("labels eye 2");
  viewer.click("Show 1");
  CHECK(viewer.value("vertices") == "56");

  viewer.click("Volume section");
  viewer.click("Remove");
  CHECK(viewer.value("levels").empty());
  CHECK(viewer.value("vertices") == "56");
  CHECK(display.window_title() == "labels.nrrd - isolens");
}

TEST_CASE("A surface is renamed in the list, as one step to undo", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"head:12", "--size", "80x60", "--level", "-300", "--level", "300"});
  const Camera camera = viewer.camera();
  viewer.click("Rename 2");
  viewer.type(" bone %s ##13 ");
  viewer.press("Return");
  CHECK(viewer.value("title 2") == "bone %s ##13");
  CHECK(viewer.camera() == camera);
  viewer.click("Rename 2");
  viewer.type("given up");
  viewer.press("Escape");
  CHECK(scene_in(viewer).surfaces().at(1).name == "bone %s ##13");

  viewer.click("Remove 1");
  CHECK(viewer.value("title 1") == "bone %s ##13");
  viewer.press("z", "Control_L");
  CHECK(viewer.value("selected surface") == "2");
  viewer.press("z", "Control_L");
  CHECK(viewer.value("title 2") == "Above 300");
  CHECK(viewer.value("Undo") == "no");
}

}  // namespace isolens::test
