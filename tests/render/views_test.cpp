#include <catch2/generators/catch_generators.hpp>

#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "scene/views/framing.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

Image part_of(const Image& image, const kernels::PixelRect& rect) {
  Image part{rect.width(), rect.height()};
  for (int y = rect.top; y < rect.bottom; ++y) {
    const auto row = image.pixels.begin() + static_cast<ptrdiff_t>(y) * image.width;
    part.pixels.insert(part.pixels.end(), row + rect.left, row + rect.right);
  }
  return part;
}

/// Two lobes side by side, each in its own view, above a strip that no view covers.
Scene lobes_side_by_side() {
  Scene scene = testing::sample_scene("orbital:26");
  apply_settings({{"look", {"deep"}}, {"gizmo", {true}}, {"opacity", {0.7, 1.0}}}, scene);
  scene.view().place = {0, 0, 0.4, 0.9};
  scene.view().hidden = {scene.surfaces()[1].id};
  scene.views.push_back({.place = {0.4, 0.1, 1, 0.9},
                         .camera = {.azimuth = 100, .zoom = 1.5},
                         .slices = {.shown = true},
                         .scale_bar = true,
                         .hidden = {scene.surfaces()[0].id}});
  return scene;
}

TEST_ON_BOTH_BACKENDS("Each view is the picture that it would be alone, also in bands", "[pipeline]") {
  const Scene scene = lobes_side_by_side();
  const size_t band_fragments = GENERATE(Pipeline::default_band_fragments, size_t{150'000});
  const Image image = Pipeline(backend, band_fragments).render(scene).download();
  for (size_t view = 0; view < 2; ++view) {
    CAPTURE(view, band_fragments);
    Scene alone = isolate_view(scene, view);
    alone.view().hidden.clear();
    alone.surfaces()[1 - view].visible = false;
    const bool is_same = part_of(image, view_place(scene, view)) ==
                         Pipeline(kernels::make_cpu_backend()).render(alone).download();
    CHECK(is_same);
  }
  CHECK(image.pixels.back() == scene.background);
}

TEST_ON_BOTH_BACKENDS("Views share their meshes, and a pick looks through the view at its pixel",
                      "[pipeline]") {
  Scene scene = testing::sample_scene("sphere:32");
  scene.view().place = {0, 0, 0.5, 1};
  scene.view().camera = {.azimuth = 0, .elevation = 0};
  scene.views.push_back({.place = {0.5, 0, 1, 1}, .camera = {.azimuth = 180, .elevation = 0}});
  Pipeline pipeline(backend);
  const Frame frame = pipeline.render(scene);
  CHECK(frame.triangles == pipeline.mesh(scene, 0).faces.size());
  scene.views.back().camera.zoom = 1.1;
  pipeline.render(scene);
  CHECK(pipeline.runs().extract == 1);

  const double middle = bounding_sphere(scene).centre.y;
  CHECK(pipeline.pick(scene, {80, 100}).value_or(glm::dvec3(middle)).y < middle - 10);
  CHECK(pipeline.pick(scene, {240, 100}).value_or(glm::dvec3(middle)).y > middle + 10);
}

TEST_ON_BOTH_BACKENDS("A scene with no surface looks like one whose surface is hidden", "[pipeline]") {
  Scene scene = testing::sample_scene("molecule:20");
  apply_settings({{"slices", {true}}, {"slice-planes", {"xz"}}, {"visible", {false}}}, scene);
  Pipeline pipeline(backend);
  const Image hidden = pipeline.render(scene).download();
  scene.surfaces().clear();
  CHECK((Pipeline(backend).render(scene).download() == hidden));

  apply_settings({{"slices", {false}}, {"slice-planes", {"none"}}, {"atoms", {false}}}, scene);
  const Frame empty = pipeline.render(scene);
  CHECK(empty.triangles == 0);
  CHECK((empty.download().pixels == std::vector(hidden.pixels.size(), scene.background)));
}

}  // namespace
}  // namespace isolens
