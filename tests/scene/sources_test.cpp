#include "scene/sources.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "scene/draw_list.h"
#include "scene/fields/settings.h"

namespace isolens {
namespace {

std::shared_ptr<const Volume> ramp(glm::ivec3 dims, double level) {
  const auto volume =
      std::make_shared<Volume>(VolumeInfo{.dims = dims, .preset_surfaces = {{.level = level}}});
  std::generate_n(reinterpret_cast<float*>(volume->allocate_voxels()), volume->voxels_per_frame(),
                  [next = 0.0F]() mutable { return next++; });
  return volume;
}

TEST_CASE("Removing a source takes its items along, and disturbs no other", "[scene]") {
  const auto scan = ramp({5, 6, 7}, 40.5);
  const auto mask = ramp({9, 7, 5}, 100.5);
  Scene scene = make_scene(scan);
  const SourceId of_mask = add_volume_with_surfaces(scene, mask);
  const SourceId of_colours = add_volume_for_colours(scene, scan);
  apply_settings({{"slice-volume", {1.0}}}, scene);
  REQUIRE(scene.surfaces().size() == 2);
  const Surface kept = scene.surfaces()[1];
  CHECK(scene.surfaces()[0].colour != kept.colour);
  scene.view().hidden = {scene.surfaces()[0].id, kept.id};

  remove_source(scene, scene.sources.front().id);
  CHECK(scene.surfaces() == std::vector{kept});
  CHECK(scene.view().hidden == std::vector{kept.id});
  CHECK(scene.volume(scene.slices().source) == mask);
  CHECK(scene.volume(scene.colouring.source) == scan);
  CHECK(field_value(scene_field("colour-volume"), scene) == FieldValue(1.0));

  Scene uncoloured = scene;
  remove_source(uncoloured, of_colours);
  CHECK(uncoloured.colouring.by == ColourBy::none);

  remove_source(scene, of_mask);
  REQUIRE(scene.surfaces().size() == 1);
  CHECK(scene.surfaces()[0].level == 40.5);
  CHECK(scene.view().hidden.empty());
  CHECK(scene.slices().source == of_colours);
  CHECK(scene.slices().cursor == glm::ivec3(2, 3, 3));
}

TEST_CASE("An item keeps its id through edits, and a built-in one cannot be removed", "[scene]") {
  Scene scene = make_scene(ramp({5, 6, 7}, 40.5));
  const ItemId surface = scene.surfaces()[0].id;
  const ItemId ruler = scene.items.add(Ruler{}).id;
  apply_settings({{"level", {10.0, 20.0}}}, scene);
  CHECK(scene.surfaces()[0].id == surface);
  const ItemId second = scene.surfaces()[1].id;
  CHECK((second != surface && second != ruler && second != ItemId::none));

  remove_item(scene, surface);
  remove_item(scene, scene.slices().id);
  CHECK(scene.items.find<Surface>(surface) == nullptr);
  CHECK(scene.items.find<Surface>(second)->level == 20);
  CHECK(scene.items.of<Slices>().size() == 1);
}

TEST_CASE("The draw list holds what the view shows, in the order of the items", "[scene]") {
  Scene scene = make_scene(ramp({5, 6, 7}, 40.5));
  apply_settings({{"level", {10.0, 20.0, 30.0}},
                  {"visible", {true, false, true}},
                  {"mode", {"both"}},
                  {"slice-planes", {"z"}},
                  {"ruler", {"0,0,0,1,1,1"}}},
                 scene);
  DrawList list = build_draw_list(scene);
  REQUIRE(list.draws.size() == 5);
  CHECK(list.draws[1].geometry == Geometry(SurfaceMesh{0}));
  CHECK(list.draws[1].primitive == kernels::Primitive::points);
  CHECK(list.draws[2].geometry == Geometry(SurfaceMesh{2}));
  CHECK(list.draws[4].fill == Fill::slice);
  CHECK(list.contours.size() == 2);
  CHECK(list.dimension_lines.size() == 1);

  scene.view().hidden = {scene.slices().id, scene.surfaces()[0].id, scene.rulers()[0].id};
  list = build_draw_list(scene);
  REQUIRE(list.draws.size() == 2);
  CHECK(list.draws[0].geometry == Geometry(SurfaceMesh{2}));
  CHECK(list.dimension_lines.empty());
}

}  // namespace
}  // namespace isolens
