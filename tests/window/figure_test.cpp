#include <catch2/catch_test_macros.hpp>

#include "scene/time/movie.h"
#include "scene/views/framing.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

TEST_CASE("A title is typed and dragged, a label is pinned, and each is one step to undo", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"sphere:16", "--size", "400x300"});
  viewer.open_section("Figure");
  viewer.enter_value("Title", "A ball");
  CHECK(scene_in(viewer).figure.title == "A ball");
  viewer.drag(viewer.control("Title mark").centre(),
              on_screen(viewer, scene_in(viewer), glm::dvec2(100, 240)));
  REQUIRE(scene_in(viewer).figure.title_place);
  CHECK(glm::distance(*scene_in(viewer).figure.title_place, glm::dvec2(0.25, 0.8)) < 0.01);

  viewer.click("Pin a label");
  viewer.click("viewport");
  viewer.type("Here");
  viewer.press("Return");
  REQUIRE(scene_in(viewer).annotations().size() == 1);
  CHECK(scene_in(viewer).annotations().front().point);
  CHECK(scene_in(viewer).annotations().front().text == "Here");
  for (int step = 0; step < 4; ++step) viewer.press("z", "Control_L");
  CHECK(scene_in(viewer).figure.title.empty());
}

TEST_CASE("A drag in a linked view turns them all", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"orbital:16", "--size", "400x200"});
  viewer.open_section("Figure");
  for (const char* control : {"Views", "Arrange", "One for each"}) viewer.click(control);
  const Scene before = scene_in(viewer);
  REQUIRE(before.views.size() == 2);
  viewer.drag(on_screen(viewer, before, glm::dvec2(300, 100)),
              on_screen(viewer, before, glm::dvec2(360, 100)));
  const Scene after = scene_in(viewer);
  CHECK(after.camera().azimuth < before.camera().azimuth);
  CHECK(camera_of(after, 1) == after.camera());
}

TEST_CASE("Keyframes are stored and scrubbed, and the size keeps its shape when locked", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"sphere:16", "--size", "120x90", "--azimuth", "20"});
  viewer.press("k");
  viewer.press("3");
  viewer.press("k");
  CHECK(movie_seconds(scene_in(viewer)) == 3);
  viewer.enter_value("Movie", "1.5");
  CHECK(viewer.camera().azimuth == 55);
  viewer.click("Play the movie");
  viewer.wait_for("movie playing", "no");
  CHECK(scene_in(viewer).camera().azimuth == 90);

  viewer.click("Lock");
  viewer.enter_value("Width", "200");
  CHECK(scene_in(viewer).height == 150);
}

TEST_CASE("A residue is typed or picked, and one that is not there changes nothing", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string model =
      home.write("a.pdb",
                 "ATOM      1  CA  GLY A   1       0.000   0.000   0.000  1.00  0.00           C\n"
                 "HETATM    2  S   SO4 A   2       6.000   0.000   0.000  1.00  0.00           S\n");
  RunningViewer viewer(display, home, {model, "--size", "400x300"});
  CHECK(viewer.value("@Add a surface").empty());
  viewer.click("Pick");
  const glm::ivec2 atom = on_screen(viewer, scene_in(viewer), glm::dvec3(6, 0, 0));
  viewer.drag(atom, atom);
  CHECK(scene_in(viewer).model().residues == "A:2");
  viewer.enter_value("Residue", "A:9");
  CHECK(scene_in(viewer).model().residues == "A:2");
  viewer.enter_value("Residue", "GLY");
  CHECK(glm::length(Framing(scene_in(viewer)).view().target) < 0.1);
}

}  // namespace
}  // namespace isolens::test
