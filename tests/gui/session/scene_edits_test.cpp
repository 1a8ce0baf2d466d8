#include <catch2/catch_test_macros.hpp>

#include "gui/session/next_scene.h"
#include "gui/session/rendering_edits.h"
#include "gui/session/session.h"
#include "gui/session/surface_edits.h"
#include "scene/look.h"
#include "scene/sources.h"
#include "scene/views/panels.h"
#include "tests/gui/opened.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {

TEST_CASE("Another volume keeps the look, and a smaller one keeps every setting valid", "[gui]") {
  Scene scene = make_scene(opened("drops:12"));
  scene.look = look_of(NamedLook::deep);
  scene.surfaces().front().frame = 30;
  scene.surfaces().front().crop = {{9, 0, 0}, {11, 5, 5}};
  scene.surfaces().front().pieces = {.keep = Keep::nearest, .point = {1, 2, 3}};
  scene.colouring = {.by = ColourBy::volume, .frame = 40};
  scene.slices().cursor = {11, 1, 1};
  scene.view().slices.zoom = 3;
  scene.view().slices.pan = {5.5, 0, -1};
  const ItemId ruler = scene.items.add(Ruler{.to = {1, 1, 1}}).id;
  scene.views.push_back({.slices = {.pan = {-5.5, 0, 0}}, .hidden = {ruler}});
  scene.camera().pan = {1, 2, 3};
  const auto small = opened("head:6");
  Scene next = make_scene(small);
  keep_picture_settings(next, scene);
  CHECK(next.look == scene.look);

  Scene reread = scene;
  reread_volume(reread, scene.sources.front().id, small);
  CHECK(reread.surfaces().front().pieces == PieceFilter{});
  CHECK(reread.slices() == next.slices());
  CHECK(reread.view().slices.is_fitted());
  CHECK(reread.colouring.frame == 0);
  CHECK(reread.rulers().empty());
  CHECK(reread.views.back().hidden.empty());

  replace_volume(scene, scene.first_volume().get(), small);
  CHECK(scene.surfaces().front().frame == 0);
  CHECK(scene.surfaces().front().crop == kernels::CropBox{});
  CHECK(scene.slices().cursor == glm::ivec3(small->dims.x - 1, 1, 1));
  CHECK(scene.view().slices.pan == glm::dvec3(small->dims.x / 2.0, 0, -1));
  CHECK(scene.camera().pan == glm::dvec3(1, 2, 3));
  CHECK(scene.views.back().slices.pan.x == -small->dims.x / 2.0);
  CHECK(scene.rulers().size() == 1);
}

TEST_CASE("A volume that is added is uncovered, whichever is the outer one", "[gui]") {
  Progress progress;
  const auto large = open_volume("sphere:16", progress, {{"spacing", "4,4,4"}});
  const auto small = open_volume("sphere:16", progress, {{"spacing", "3,3,3"}});
  for (const bool is_large_first : {true, false}) {
    Scene scene = make_scene(is_large_first ? large : small);
    uncover_added_source(scene, add_volume_with_surfaces(scene, is_large_first ? small : large));
    CHECK(scene.surfaces()[is_large_first ? 0 : 1].opacity == 0.2);
    CHECK(scene.surfaces()[is_large_first ? 1 : 0].opacity == 1);
  }
}

TEST_CASE("The slices keep their frame when the last surface goes, and the next surface takes it", "[gui]") {
  Scene scene = make_scene(opened("drops:6"));
  scene.surfaces().front().frame = 7;
  const Scene first = scene;
  scene.view().hidden = {scene.surfaces().front().id};
  remove_surface(scene, scene.surfaces().front().id);
  CHECK(scene.surfaces().empty());
  CHECK(sliced_frame(scene) == 7);
  // It gets the id of the one that was removed, but is not hidden for that.
  add_suggested_surface(scene, scene.sources.front().id);
  CHECK(scene == first);
}

TEST_CASE("The selection follows its surface through the list", "[gui]") {
  Session session{.scene = make_scene(opened("head:8"))};
  const ItemId first = session.scene.surfaces().front().id;
  session.selected_surface = add_surface_like(session.scene, 0, 1, Inside::above);
  const ItemId last = add_surface_like(session.scene, 0, 2, Inside::above);
  CHECK(session.selected() == 1);
  remove_surface(session.scene, first);
  CHECK(session.scene.surfaces().at(session.selected().value()).level == 1);
  remove_surface(session.scene, session.selected_surface);
  CHECK(session.scene.surfaces().at(session.selected().value()).id == last);
}

TEST_CASE("A clear map keeps more layers for as long as it holds a model", "[gui]") {
  const test::ScratchFolder folder;
  Scene scene = make_scene(opened("particle:12"));
  const auto model = opened(folder.write(
      "a.pdb", "ATOM      1  CA  GLY A   1       0.000   0.000   0.000  1.00  0.00           C\n"));
  const SourceId source = add_volume_with_surfaces(scene, model, Defaults::window);
  CHECK(layer_count(scene) == 24);
  scene.inspection = Inspection::count;
  CHECK(layer_count(scene) == 24);
  remove_source(scene, source);
  CHECK(layer_count(scene) == 8);
}

TEST_CASE("Pairs whose levels are far apart are matched only when that is asked for", "[gui]") {
  Scene scene = make_scene(opened("orbital:12"));
  add_volume_with_surfaces(scene, opened("orbital:14"));
  set_panels(scene, Panels::each);
  std::vector<Surface>& surfaces = scene.surfaces();
  REQUIRE(surfaces.size() == 4);
  const double far = 10 * surfaces[0].level;
  surfaces[2].level = far;
  surfaces[3].level = -far;
  match_sign_pairs(scene, MatchedLevels::near);
  CHECK(surfaces[2].level == far);
  match_sign_pairs(scene, MatchedLevels::any, surfaces[3].id);
  CHECK(surfaces[0].level == far);
  CHECK(surfaces[1].level == -far);
}

TEST_CASE("Pairs are matched even if a view before them shows something else", "[gui]") {
  Scene scene = make_scene(opened("sphere:12"));
  for (const char* const orbital : {"orbital:12", "orbital:14"})
    add_volume_with_surfaces(scene, opened(orbital));
  set_panels(scene, Panels::each);
  std::vector<Surface>& surfaces = scene.surfaces();
  REQUIRE(surfaces.size() == 5);
  surfaces[3].level = 1.5 * surfaces[1].level;
  surfaces[4].level = -surfaces[3].level;
  match_sign_pairs(scene, MatchedLevels::near);
  CHECK(surfaces[3].level == surfaces[1].level);
  CHECK(surfaces[4].colour == surfaces[2].colour);
}

TEST_CASE("Bone and lungs are surroundings for labels, though their levels differ in sign", "[gui]") {
  Scene scene = make_scene(opened("head:24"));
  Surface& bone = scene.surfaces().front();
  bone.level = 300;
  scene.items.add(Surface{.source = bone.source, .level = -400, .inside = Inside::below});
  add_volume_with_surfaces(scene, opened("cells:24:4"), Defaults::window);
  REQUIRE(scene.label_maps().size() == 1);
  CHECK(scene.label_maps().front().opacity == 1);
  CHECK(scene.surfaces().front().opacity < 0.1);
}

TEST_CASE("The map is rendered, and not the empty grid of a model that was opened before it", "[gui]") {
  const test::ScratchFolder folder;
  Scene scene = make_scene(opened(folder.write(
      "a.pdb", "ATOM      1  CA  GLY A   1       0.000   0.000   0.000  1.00  0.00           C\n")));
  const SourceId map = add_volume_with_surfaces(scene, opened("particle:12"), Defaults::window);
  REQUIRE(sources_with_voxels(scene).size() == 1);
  show(scene, Shown::volume);
  REQUIRE(scene.renderings().size() == 1);
  CHECK(scene.renderings().front().source == map);

  scene.surfaces().clear();
  show(scene, Shown::both);
  REQUIRE_FALSE(scene.surfaces().empty());
  CHECK(scene.surfaces().front().source == map);
}

}  // namespace isolens::gui
