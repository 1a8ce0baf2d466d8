#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "gui/actions/adding.h"
#include "gui/actions/residues.h"
#include "gui/dialogs/parts/export_settings.h"
#include "gui/session/view_edits.h"
#include "scene/fields/settings.h"
#include "scene/figure/keys.h"
#include "scene/figure/layout.h"
#include "scene/first_picture.h"
#include "scene/views/framing.h"
#include "scene/views/subject.h"
#include "tests/gui/opened.h"
#include "tests/support/scratch_folder.h"
#include "volume/distinct_colours.h"
#include "volume/structure/structure.h"

namespace isolens::gui {
namespace {

/// Chains A and B each have twenty residues of one atom. The even ones are phenylalanines.
std::shared_ptr<const Volume> two_short_chains(const test::ScratchFolder& folder) {
  std::string text;
  for (int atom = 0; atom < 40; ++atom)
    text += fmt::format("ATOM  {:5}  CA  {} {}{:4}    {:8.3f}   4.000   4.000  1.00 20.00           C\n",
                        atom + 1, atom % 2 == 0 ? "GLY" : "PHE", atom < 20 ? 'A' : 'B', atom % 20 + 1,
                        4.0 * atom);
  return opened(folder.write("chains.pdb", text));
}

}  // namespace

TEST_CASE("A caption moves no view's cell, and its figure is exported without the blank", "[figure edits]") {
  Scene scene = make_window_scene(opened("orbital:16"));
  CHECK_FALSE(shares_only_view(scene, scene.sources.back().id));
  apply_addition(scene, {.volume = opened("orbital:18")});
  CHECK(shares_only_view(scene, scene.sources.back().id));
  arrange_views(scene, Panels::each);
  CHECK_FALSE(shares_only_view(scene, scene.sources.back().id));

  apply_settings({{"size", {"600x900"}}, {"columns", {2.0}}}, scene);
  const std::vector<Bounds> cells = lay_out(scene).cells;
  scene.views[0].caption = "HOMO";
  CHECK(lay_out(scene).cells == cells);
  CHECK(cell_at(scene, {450, 20}) == std::optional<size_t>(1));

  ExportSettings settings{600, 900};
  settings.suit_figure(scene);
  CHECK(settings.width == 2126);
  // Each view is 1063 pixels wide, and its grid is a quarter higher than wide.
  CHECK(settings.height > 1300);
  CHECK(settings.height < 1500);
}

TEST_CASE("Residues are found as they are usually written", "[figure edits]") {
  const test::ScratchFolder folder;
  const auto model = two_short_chains(folder);
  const Structure& structure = *model->structure;
  for (const char* text : {"Phe12", "PHE 12", "A:phe12", "PHE A:12"})
    CHECK(structure.find_residues(text) == std::vector<size_t>{11});
  CHECK(structure.find_residues("B:1,3,Phe4") == std::vector<size_t>{20, 22, 23});
  CHECK_THROWS_WITH(structure.find_residues("Phe11"),
                    "the model has no residue 'Phe11'; its first can be written as A:1 or GLY1");
}

TEST_CASE("Each chosen residue gets one label, and a long range has them at its ends", "[figure edits]") {
  const test::ScratchFolder folder;
  Scene scene = make_window_scene(two_short_chains(folder));
  for (const char* chosen : {"A:1,2,5", "A:2", "B:1-20"}) {
    scene.model().residues = chosen;
    label_residues(scene);
  }
  std::vector<std::string> texts;
  for (const Annotation& note : scene.annotations()) texts.push_back(note.text);
  REQUIRE(texts == std::vector<std::string>{"GLY A:1", "PHE A:2", "GLY A:5", "GLY B:1", "PHE B:20"});
  CHECK(scene.annotations()[2].point == scene.first_volume()->atoms[4].position);
}

TEST_CASE("A legend is offered only where it would list something", "[figure edits]") {
  Scene scene = make_window_scene(opened("sphere:8"));
  CHECK(has_use_for_legend(scene));
  scene.surfaces().clear();
  scene.items.add(VolumeRendering{.source = scene.sources.front().id});
  CHECK_FALSE(has_use_for_legend(scene));
}

TEST_CASE("The titles of colour bars stand in one line", "[figure edits]") {
  Scene scene = make_window_scene(opened("orbital:16"));
  REQUIRE(scene.surfaces().size() == 2);
  scene.surfaces()[0].colouring = {.by = ColourBy::height, .range = {0, 4}};
  scene.surfaces()[1].colouring = {.by = ColourBy::height, .range = {-400, 0}};
  for (Surface& surface : scene.surfaces()) surface.colouring.bar = true;
  const std::vector<Graphic> bars = colour_bar_graphics(scene, 600);
  REQUIRE(bars.size() == 2);
  CHECK(bars[0].texts.back().bounds.low.x == bars[1].texts.back().bounds.low.x);
}

TEST_CASE("The density of silicon does not open in the colour of its atoms", "[figure edits]") {
  const test::ScratchFolder folder;
  const auto colour_around = [&](const std::string& element) {
    const std::string text =
        "cell\n1\n4 0 0\n0 4 0\n0 0 4\n" + element + "\n1\nDirect\n0.5 0.5 0.5\n\n2 2 2\n1 2 3 4 5 6 7 8\n";
    return make_window_scene(opened(folder.write(element + "/CHGCAR", text))).surfaces().front().colour;
  };
  CHECK(colour_around("O") == default_surface_colour(0));
  CHECK(colour_around("Si") == default_surface_colour(1));
}

TEST_CASE("Fill brings a square that is seen from the front near to the edges", "[figure edits]") {
  Scene scene = make_window_scene(opened("sphere:8"));
  apply_settings({{"size", {"400x300"}}, {"azimuth", {0.0}}, {"elevation", {0.0}}}, scene);
  const std::vector<glm::dvec3> corners{{-1, 0, -1}, {1, 0, -1}, {-1, 0, 1}, {1, 0, 1}};
  fill_with_points(scene, corners);
  const double top = Framing(scene).image_point(corners.back()).value_or(glm::dvec2(0)).y;
  CHECK(top > 10);
  CHECK(top < 20);
}

}  // namespace isolens::gui
