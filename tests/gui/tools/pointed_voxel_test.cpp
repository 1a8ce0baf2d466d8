#include "gui/tools/pointed_voxel.h"

#include <catch2/catch_test_macros.hpp>

#include "io/open/open_volume.h"
#include "tests/gui/lone_voxels.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {

TEST_CASE("The surface of a label reads as that label, and any other as its nearest voxel", "[gui]") {
  const test::ScratchFolder folder;
  Progress progress;
  // Its one bright voxel is (1, 1, 1).
  Scene scene = make_scene(open_volume(folder.write("a.nrrd", test::lone_voxels_nrrd(1)), progress));
  scene.surfaces() = {{.level = 100, .inside = Inside::label}};
  CHECK(voxel_under_surface(scene, scene.sources.front().id, 0, {1.51, 1, 1}) == glm::ivec3(1, 1, 1));
  CHECK(voxel_under_surface(scene, scene.sources.front().id, 0, {1, 0.49, 1}) == glm::ivec3(1, 1, 1));
  scene.surfaces() = {{.level = 49}};
  CHECK(voxel_under_surface(scene, scene.sources.front().id, 0, {1.51, 1, 1}) == glm::ivec3(2, 1, 1));
}

}  // namespace isolens::gui
