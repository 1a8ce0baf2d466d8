// Features that disturb each other unless one of them takes care.
#include <catch2/catch_test_macros.hpp>

#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"
#include "tests/render/cpu_picture.h"
#include "tests/render/small_scenes.h"

namespace isolens {
namespace {

Scene at_size(Scene scene, int width, int height) {
  scene.width = width;
  scene.height = height;
  scene.samples = 1;
  return scene;
}

using testing::cpu_picture;

TEST_CASE("Chosen residues leave a volume that follows the view whole", "[pipeline]") {
  const testing::SmallScenes small;
  Scene scene = at_size(small.following_head, 60, 40);
  add_source(scene, small.protein.first_volume());
  apply_settings({{"residue", {"A:2"}}}, scene);
  const Image image = cpu_picture(scene);
  scene.model().zone = 0;
  const bool is_same = image == cpu_picture(scene);
  CHECK(is_same);
}

TEST_CASE("A wire mesh wraps only if its own grid is periodic", "[pipeline]") {
  const testing::SmallScenes small;
  const auto wire_vertices = [](Scene scene, bool wraps) {
    scene.wrap = wraps;
    scene.surfaces().front().style = SurfaceStyle::wire;
    const auto recipe = std::get<MeshRecipe>(build_draw_list(scene).draws.front().geometry);
    return recipe.build(recipe).positions.size();
  };
  CHECK(wire_vertices(small.gyroid, true) == wire_vertices(small.gyroid, false));
  CHECK(wire_vertices(small.supercell, true) > wire_vertices(small.supercell, false));
}

TEST_CASE("The labels of slices follow a change of lettering", "[pipeline]") {
  // In a smaller picture they would be left out.
  Scene scene = at_size(testing::SmallScenes().head, 500, 400);
  apply_settings({{"layout", {"slice"}}}, scene);
  Pipeline pipeline(kernels::make_cpu_backend());
  const Image with_strokes = pipeline.render(scene).download();
  scene.figure.lettering = Lettering::type;
  const Image with_type = pipeline.render(scene).download();
  const bool has_changed = with_type != with_strokes;
  const bool is_right = with_type == cpu_picture(scene);
  CHECK(has_changed);
  CHECK(is_right);
}

TEST_CASE("A label map is counted alike whether a view shows it or not", "[pipeline]") {
  Scene scene = at_size(testing::SmallScenes().cells, 60, 40);
  scene.surfaces().clear();
  const ItemId map = scene.items.add(LabelMap{}).id;
  Pipeline pipeline(kernels::make_cpu_backend());
  const uint64_t triangles = pipeline.render(scene).triangles;
  REQUIRE(triangles > 0);
  scene.view().hidden = {map};
  CHECK(pipeline.render(scene).triangles == triangles);

  SECTION("Until it is turned off") {
    scene.label_maps().front().visible = false;
    CHECK(pipeline.render(scene).triangles == 0);
  }
  SECTION("Until it is removed") {
    remove_item(scene, map);
    CHECK(pipeline.render(scene).triangles == 0);
  }
  SECTION("Even if the view has no room") {
    scene.view().place = {0, 0, 0.001, 1};
    CHECK(Pipeline(kernels::make_cpu_backend()).render(scene).triangles == triangles);
  }
}

}  // namespace
}  // namespace isolens
