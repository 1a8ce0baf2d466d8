#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>

#include "gui/actions/adding.h"
#include "gui/session/next_scene.h"
#include "gui/session/surface_edits.h"
#include "gui/session/view_edits.h"
#include "io/scene/open_scene.h"
#include "mesh/molecule.h"
#include "scene/draw_list.h"
#include "scene/fields/field_table.h"
#include "scene/fields/settings.h"
#include "scene/figure/keys.h"
#include "scene/first_picture.h"
#include "scene/map_zone.h"
#include "scene/time/movie.h"
#include "scene/views/framing.h"
#include "tests/gui/opened.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {
namespace {

/// Three residues of one atom each, which lie ten ångströms apart.
std::shared_ptr<const Volume> three_residues(const test::ScratchFolder& folder) {
  std::string text;
  for (int number = 1; number <= 3; ++number)
    text += fmt::format("ATOM  {0:5}  CA  GLY A{0:4}    {1:8.3f}   4.000   4.000  1.00 20.00           C\n",
                        number, 10.0 * number);
  return opened(folder.write("three.pdb", text));
}

Scene two_orbitals_apart() {
  Scene scene = make_window_scene(opened("orbital:16"));
  apply_addition(scene, {.volume = opened("orbital:18")});
  scene.surfaces().front().opacity = uncovering_opacity;
  arrange_views(scene, Panels::each);
  return scene;
}

std::vector<std::string> legend_texts(const Scene& scene) {
  std::vector<std::string> texts;
  for (const auto& text : legend_graphic(scene, 1000).texts) texts.push_back(text.text);
  return texts;
}

}  // namespace

TEST_CASE("Keyframes hold the chosen residues, and leave the camera to its own keys", "[figure edits]") {
  const test::ScratchFolder folder;
  Scene scene = make_window_scene(three_residues(folder));
  const Camera whole = scene.camera();
  store_keyframe(scene, 0);
  apply_settings({{"residue", {"A:1, A:2"}}}, scene);
  store_keyframe(scene, 1);
  // Settings would carry a value that has not moved yet into all keyframes.
  scene.model().residues = "A:3";
  store_keyframe(scene, 2);
  CHECK(scene_at(scene, 0).model().residues.empty());
  CHECK(scene_at(scene, 0).camera() == whole);
  CHECK(scene_at(scene, 0.5).model().residues.empty());
  CHECK(scene_at(scene, 1).model().residues == "A:1,A:2");
  CHECK(scene_at(scene, 1.5).model().residues == "A:1,A:2,A:3");

  Scene again = scene;
  const SceneField& field = scene_field("keyframe");
  for (size_t key = 0; key < 3; ++key) field.access.set(field, field_value(field, scene, key), again, key);
  CHECK(scene_at(again, 0).model().residues.empty());
  CHECK(scene_at(again, 1).model().residues == "A:1,A:2");
}

TEST_CASE("What keyframes cannot hold is named, and what they can is not", "[figure edits]") {
  Scene scene = make_window_scene(opened("drops:12"));
  const StillSettings first = still_settings(scene);
  apply_settings({{"azimuth", {5.0}}, {"opacity", {0.5}}, {"step", {2.5}}, {"size", {"90x90"}}}, scene);
  store_keyframe(scene, 1);
  CHECK(still_changes(first, still_settings(scene)).empty());
  scene.background = {1, 2, 3};
  scene.items.add(Ruler{.to = {1, 1, 1}});
  CHECK(still_changes(first, still_settings(scene)) == std::vector<std::string>{"background", "rulers"});
}

TEST_CASE("An added orbital gets its own view, and captions and opacities stay", "[figure edits]") {
  Scene scene = two_orbitals_apart();
  scene.views[1].caption = "LUMO";
  apply_addition(scene, {.volume = opened("orbital:20")});
  REQUIRE(scene.views.size() == 3);
  CHECK(views_in_words(scene, scene.surfaces().front()) == "in a");
  CHECK(views_in_words(scene, scene.surfaces().back()) == "in c");
  CHECK(twins_of(scene, 0) == std::vector<size_t>{2, 4});
  arrange_views(scene, Panels::each);
  CHECK(scene.views[1].caption == "LUMO");
  for (const Surface& surface : scene.surfaces()) CHECK(surface.opacity == 1);
}

TEST_CASE("The legend says whose level it is, unless several volumes share it", "[figure edits]") {
  Scene scene = two_orbitals_apart();
  scene.views[0].caption = "HOMO";
  scene.views[1].caption = "LUMO";
  for (Surface& surface : scene.surfaces()) surface.level = surface.level > 0 ? 2 : -2;
  scene.surfaces()[2].level = 3;
  CHECK(legend_texts(scene) == std::vector<std::string>{"HOMO at +2", "−2", "LUMO at +3"});
}

TEST_CASE("A caption stands near its subject in a tall picture", "[figure edits]") {
  Scene scene = two_orbitals_apart();
  apply_settings({{"size", {"600x900"}}, {"columns", {2.0}}, {"letters", {true}}}, scene);
  const std::vector<kernels::PixelRect> places = view_places(scene);
  // The views are 300 pixels wide, and the grids are a quarter higher than wide.
  CHECK(places[0].height() >= 350);
  CHECK(places[0].height() < 390);
  CHECK(places[1].height() == places[0].height());
}

TEST_CASE("A model completes the map that it lies in, and a crystal's map is kept near it",
          "[figure edits]") {
  const test::ScratchFolder folder;
  const auto model = three_residues(folder);
  const auto map = std::const_pointer_cast<Volume>(opened("sphere:16", {{"spacing", "4,4,4"}}));
  map->units = model->units;
  CHECK(completes_scene(make_scene(map), model));
  CHECK(completes_scene(make_scene(model), map));
  CHECK_FALSE(completes_scene(make_scene(model), model));
  CHECK_FALSE(completes_scene(make_scene(opened("head:8")), model));

  map->quantity = Quantity::crystal_density;
  Scene scene = make_window_scene(map);
  apply_addition(scene, {.volume = model});
  CHECK(atoms_of_zone(scene).size() == 3);
  CHECK(chosen_atoms(scene).empty());
  CHECK(field_value(scene_field("residue"), scene) == FieldValue("all"));
}

TEST_CASE("A supercell outlines each cell, and its oxygens keep their hydrogens", "[figure edits]") {
  const test::ScratchFolder folder;
  const std::string file =
      folder.write("CHGCAR",
                   "OH\n1\n4 0 0\n0 4 0\n0 0 4\nO H\n1 1\nDirect\n0.1 0.5 0.5\n0.87 0.5 0.5\n\n"
                   "2 2 2\n1 2 3 4 5 6 7 8\n");
  const auto cell = opened(file);
  // Across the face there is a second ball, and each of the two has half a bond.
  const Mesh lone = element_mesh(*cell, 1, true, false);
  CHECK(element_mesh(*cell, 1, true, true).positions.size() > 2 * lone.positions.size());

  Scene scene = make_window_scene(opened(file, {{"supercell", "2,3,1"}}));
  scene.model().visible = false;
  DrawList list;
  Model::add_draws(scene, 0, list);
  CHECK(list.draws.size() == 6);
}

TEST_CASE("Labels that came first take the spacing of their stack", "[figure edits]") {
  const test::ScratchFolder folder;
  const std::string head = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nencoding: raw\n";
  std::string voxels(64, '\0');
  voxels[21] = voxels[22] = 1;
  const auto labels = opened(folder.write("labels.nrrd", head + "\n" + voxels), {{"values", "labels"}});
  const auto stack = opened(folder.write("stack.nrrd", head + "spacings: 0.5 0.5 2\n\n" + voxels));
  Scene scene = make_window_scene(labels);
  const std::optional<ReadOptions> options = options_for_first_labels(scene, stack);
  REQUIRE(options);
  apply_addition(scene, {stack, Purpose::slices, opened(labels->source, *options)});
  CHECK(scene.first_volume()->index_to_world == stack->index_to_world);
  CHECK(scene.label_maps().size() == 1);
}

TEST_CASE("A derived field starts at a level of its own", "[figure edits]") {
  Scene scene = make_window_scene(opened("head:16"));
  const auto gradient = opened("head:16", {{"derive", "gradient"}});
  const double suggested = make_window_scene(gradient).surfaces().front().level;
  for (Surface& surface : scene.surfaces()) surface.level = 0.99 * suggested;
  reread_volume(scene, scene.sources.front().id, gradient);
  CHECK(scene.surfaces().front().level == suggested);
}

}  // namespace isolens::gui
