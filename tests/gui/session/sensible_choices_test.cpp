// What the window chooses, offers and says when the user has not thought about it.
#include <catch2/catch_test_macros.hpp>

#include "gui/jobs/mesh_export.h"
#include "gui/jobs/print_size.h"
#include "gui/picture/render_worker.h"
#include "gui/session/rendering_edits.h"
#include "gui/session/surface_edits.h"
#include "scene/sources.h"
#include "tests/gui/opened.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {

TEST_CASE("The voxels that are rendered first are a scan's, not those of labels or a heat map", "[gui]") {
  Scene scene = make_scene(opened("sphere:8"));
  scene.surfaces().clear();
  scene.items.add(LabelMap{.source = scene.sources.front().id});
  add_volume_as_heat_map(scene, opened("orbital:8"));
  const SourceId scan = add_source(scene, opened("head:8"));
  show(scene, Shown::both);
  REQUIRE(scene.renderings().size() == 1);
  CHECK(scene.renderings().front().source == scan);
}

TEST_CASE("A surface has one value of its own volume, unless a cap or another level shows more", "[gui]") {
  Scene scene = make_scene(opened("sphere:8"));
  const Colouring own{.by = ColourBy::volume, .source = scene.sources.front().id};
  CHECK(is_one_value(scene, own, {}));
  CHECK(is_one_value(scene, {.by = ColourBy::volume, .source = add_source(scene, opened("sphere:8"))}, {}));
  CHECK_FALSE(
      is_one_value(scene, {.by = ColourBy::volume, .source = add_source(scene, opened("head:8"))}, {}));

  const ItemId second =
      scene.items.add(Surface{.source = own.source, .level = scene.surfaces().front().level + 1}).id;
  CHECK_FALSE(is_one_value(scene, own, {}));
  CHECK(is_one_value(scene, own, second));
  scene.cap = true;
  scene.clip_plane = {1, 0, 0, 0};
  CHECK_FALSE(is_one_value(scene, own, second));
}

TEST_CASE("A print's size is known beforehand, and its notice gives it scaled and in millimetres", "[gui]") {
  const test::ScratchFolder scratch;
  std::string voxels(120, '\0');
  voxels.replace(25, 2, "dd");
  Scene scene = make_scene(opened(scratch.write("a_4x5x6_uint8.raw", voxels), {{"units", "cm"}}));
  scene.surfaces().front().level = 50;
  RenderWorker worker(kernels::make_cpu_backend(), [] {});
  MeshSides beforehand(scene, worker, {});
  MeshExport running(scratch / "a.stl", scene, {.scale = 0.5}, worker, [] {});
  Notices notices;
  while (!running.report(notices, "export")) std::this_thread::yield();
  CHECK(format_sides(beforehand.sides().value_or(glm::dvec3(0))) == "2 × 1 × 1");
  CHECK(notices.all().front().title == "Exported 16 triangles, 10 × 5 × 5 mm");
  CHECK(notices.all().front().detail.ends_with("the mesh is closed, as a print needs"));
}

}  // namespace isolens::gui
