#include <catch2/catch_test_macros.hpp>

#include "gui/session/next_scene.h"
#include "gui/session/surface_edits.h"
#include "scene/looks.h"
#include "scene/scene_volumes.h"
#include "tests/gui/opened.h"

namespace isolens::gui {

TEST_CASE("Another volume keeps the look, and a smaller one keeps every setting valid", "[gui]") {
  Scene scene = make_scene(opened("drops:12"));
  scene.look = named_looks[3].look;
  scene.surfaces.front().frame = 30;
  scene.surfaces.front().crop = {{9, 0, 0}, {11, 5, 5}};
  scene.surfaces.front().pieces = {.keep = Keep::nearest, .point = {1, 2, 3}};
  scene.colouring = {.by = ColourBy::volume, .frame = 40};
  scene.slices.cursor = {11, 1, 1};
  scene.slices.zoom = 3;
  scene.slices.pan = {5.5, 0, -1};
  scene.ruler = Ruler{{0, 0, 0}, {1, 1, 1}};
  scene.camera.pan = {1, 2, 3};
  const auto small = opened("head:6");
  CHECK(scene_for(small, scene).look == scene.look);

  const Scene reread = scene_reread(small, scene);
  CHECK(reread.surfaces.front().pieces == PieceFilter{});
  CHECK(reread.slices == first_slices(reread, 0));
  CHECK(reread.colouring.frame == 0);
  CHECK_FALSE(reread.ruler);

  replace_volume(scene, scene.volumes.front().get(), small);
  CHECK(scene.surfaces.front().frame == 0);
  CHECK(scene.surfaces.front().crop == kernels::CropBox{});
  CHECK(scene.slices.cursor == glm::ivec3(small->dims.x - 1, 1, 1));
  CHECK(scene.slices.pan == glm::dvec3(small->dims.x / 2.0, 0, -1));
  CHECK(scene.camera.pan == glm::dvec3(1, 2, 3));
  CHECK(scene.ruler);
}

TEST_CASE("A volume that is added is uncovered, whichever is the outer one", "[gui]") {
  Progress progress;
  const auto large = open_volume("sphere:16", progress, {{"spacing", "4,4,4"}});
  const auto small = open_volume("sphere:16", progress, {{"spacing", "3,3,3"}});
  for (const bool is_large_first : {true, false}) {
    Scene scene = make_scene(is_large_first ? large : small);
    add_volume_with_surfaces(scene, is_large_first ? small : large);
    CHECK(uncover_added_volume(scene));
    CHECK(scene.surfaces[is_large_first ? 0 : 1].opacity == 0.2);
    CHECK(scene.surfaces[is_large_first ? 1 : 0].opacity == 1);
  }
}

}  // namespace isolens::gui
