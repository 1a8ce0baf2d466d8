// A surface is drawn from its whole mesh or from its visible bricks, and nothing but the time may tell.
#include <glm/geometric.hpp>

#include "base/scramble.h"
#include "render/pipeline.h"
#include "render/surfaces/path_choice.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

/// Its vertices lie at few distinct places on their edges, so many slide equally far to a rim.
Scene coarse_noise(glm::ivec3 dims) {
  return testing::scene_of_field(dims, glm::dmat4(1), [](glm::ivec3 voxel) {
    return static_cast<double>(scramble((voxel.z * 1000 + voxel.y) * 1000 + voxel.x) % 4) - 1.5;
  });
}

TEST_ON_BOTH_BACKENDS("Rims, raised caps and caps that show voxels are the same from visible bricks",
                      "[pipeline]") {
  Pipeline meshes(backend);
  Pipeline bricks(backend);
  meshes.set_path(SurfacePath::whole_mesh);
  bricks.set_path(SurfacePath::visible_bricks);
  const Scene plain = coarse_noise({70, 26, 19});
  for (int variant = 0; variant < 32; ++variant) {
    CAPTURE(variant);
    Scene scene = plain;
    scene.clean_cuts = true;
    scene.clip_plane = (variant & 1) != 0 ? glm::dvec4(0, 1, 0, -7.25) : glm::dvec4(-0.2, 1, -0.5, 3);
    scene.cap = scene.cap_voxels = (variant & 2) != 0;
    if ((variant & 4) != 0) scene.mode = DrawMode::both;
    if ((variant & 8) != 0) scene.surfaces()[0].inside = Inside::below;
    if ((variant & 16) != 0) {
      scene.items.add(Surface{.level = 1, .colour = {0, 200, 0}});
      scene.surfaces()[0].opacity = 0.5;
    }
    const Frame expected = meshes.render(scene);
    const Frame frame = bricks.render(scene);
    CHECK(frame.skips_bricks);
    CHECK_FALSE(expected.skips_bricks);
    CHECK((frame.download() == expected.download()));
    CHECK(frame.vertices == expected.vertices);
    CHECK(frame.triangles == expected.triangles);
    CHECK(bricks.runs().extract == 0);
    CHECK(bricks.pick(scene, {80, 60}).value() == meshes.pick(scene, {80, 60}).value());
  }
}

TEST_ON_BOTH_BACKENDS("A picture of visible bricks is counted afterwards, and makes no mesh", "[pipeline]") {
  Scene scene = testing::sample_scene("gyroid:64:3");
  scene.items.add(Surface{.level = 100});
  Pipeline pipeline(backend);
  pipeline.set_path(SurfacePath::visible_bricks);
  for (const double level : {0.1, 0.9}) {
    scene.surfaces()[0].level = level;
    Frame frame = pipeline.draw(scene);
    CHECK_FALSE(frame.is_counted);
    pipeline.count(scene, frame);
    CHECK(pipeline.draw(scene).is_counted);
    const Mesh mesh = Pipeline(backend).mesh(scene, 0);
    CHECK(frame.is_counted);
    CHECK(frame.vertices == mesh.positions.size());
    CHECK(frame.triangles == mesh.faces.size());
    CHECK(frame.empty_surfaces == std::vector<size_t>{1});
  }
  scene.camera().azimuth += 10;
  CHECK(pipeline.draw(scene).is_counted);
  CHECK(pipeline.pick(scene, {160, 100}).has_value());
  CHECK(pipeline.runs().extract == 0);
}

TEST_ON_BOTH_BACKENDS("A mesh that is too large for memory is drawn without slabs", "[pipeline]") {
  Scene scene = coarse_noise({100, 100, 100});
  scene.width = scene.height = 400;
  scene.samples = 1;
  scene.camera() = {.azimuth = 0, .elevation = 0, .zoom = 3};
  Pipeline roomy(kernels::make_cpu_backend());
  const Frame expected = roomy.render(scene);
  const size_t limit = expected.vertices * 24 + expected.triangles * 12;
  backend->memory()->set_limit(limit);
  Pipeline tight(backend);
  for (const bool was_measured : {false, true}) {
    CAPTURE(was_measured);
    if (was_measured) CHECK(tight.summarise(scene, 0).pieces == roomy.summarise(scene, 0).pieces);
    scene.camera().azimuth += 1;
    const Frame frame = tight.render(scene);
    CHECK_FALSE(frame.is_streamed);
    CHECK(frame.triangles == expected.triangles);
    CHECK((frame.download() == roomy.render(scene).download()));
  }
}

TEST_CASE("The path goes by how much of the surface was seen", "[pipeline]") {
  constexpr uint64_t active = 100'000;
  const PathChoice::Situation situation{.bricks_in_volume = 4 * active};
  const PathChoice::Picture large{.pixels_across = 1000};
  PathChoice choice;
  const auto count_pictures_of_bricks = [&](uint64_t seen, bool is_dragged) {
    int count = 0;
    for (int picture = 0; picture < 200; ++picture) {
      if (is_dragged) choice.note_change();
      if (choice.choose(situation, large) == SurfacePath::whole_mesh) continue;
      ++count;

      choice.tally() = {.draws = 1, .active = active, .extracted = seen, .primitives = 300 * seen};
    }
    return count;
  };
  CHECK(count_pictures_of_bricks(active / 20, true) == 200);
  CHECK(count_pictures_of_bricks(active / 20, false) == 200);
  // A mesh that can be kept is worth making sooner.
  CHECK(count_pictures_of_bricks(active / 3, true) == 200);
  CHECK(count_pictures_of_bricks(active / 3, false) < 10);
  CHECK(count_pictures_of_bricks(active, true) < 10);
  choice.note_mesh(1000);
  CHECK(choice.choose(situation, large) == SurfacePath::whole_mesh);
  choice.note_mesh(3000);
  CHECK(choice.choose(situation, large) == SurfacePath::visible_bricks);
  CHECK(count_pictures_of_bricks(active / 20, true) == 200);
  CHECK(PathChoice().choose({.bricks_in_volume = 10}, large) == SurfacePath::whole_mesh);
  CHECK(PathChoice().choose(situation, {.pixels_across = 30}) == SurfacePath::whole_mesh);
}

}  // namespace
}  // namespace isolens
