// Meshes and measures of large volumes, against those of the same voxels held whole.
#include <catch2/catch_approx.hpp>
#include <glm/geometric.hpp>

#include "app/engine.h"
#include "scene/fields/settings.h"
#include "tests/render/following_volume.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens::testing {
namespace {

using Catch::Approx;

void check_same_meshes(const BackendPointer& backend, const Scene& whole) {
  Progress progress;
  const auto expected = app::Engine(kernels::make_cpu_backend()).measure(whole, {}, progress).reports;
  const auto found = app::Engine(backend).measure(following_view(whole), {}, progress).reports;
  REQUIRE(found.size() == expected.size());
  for (size_t place = 0; place < found.size(); ++place) {
    CAPTURE(place);
    CHECK(found[place].vertices == expected[place].vertices);
    CHECK(found[place].triangles == expected[place].triangles);
    CHECK(found[place].pieces == expected[place].pieces);
    CHECK(found[place].measures.area == Approx(expected[place].measures.area).epsilon(1e-5));
    CHECK(found[place].measures.volume.has_value() == expected[place].measures.volume.has_value());
    CHECK(found[place].measures.volume.value_or(0) ==
          Approx(expected[place].measures.volume.value_or(0)).epsilon(1e-5));
  }
  CHECK(expected.front().triangles > 100);
}

TEST_ON_BOTH_BACKENDS("A large volume's mesh is that of its finest voxels, in slabs or in boxes",
                      "[pipeline][detail]") {
  for (const SceneSettings& settings : {SceneSettings{},
                                        {{"cap", {}}},
                                        {{"cap", {}}, {"inside", {"below"}}},
                                        {{"cap", {}}, {"clip", {"1,0.3,0.2,-0.1"}}},
                                        {{"cap", {}}, {"crop", {"20,9,14,100,111,87"}}},
                                        {{"smooth", {1.5}}}}) {
    // With the second limit no slab has room.
    for (const size_t limit : {size_t{1} << 30, size_t{3} << 20}) {
      CAPTURE(limit, settings.size());
      Scene whole = sample_scene("gyroid:120:2");
      apply_settings(settings, whole);
      backend->memory()->set_limit(limit);
      check_same_meshes(backend, whole);
    }
  }
}

TEST_ON_BOTH_BACKENDS("A large volume's labels have the meshes and the measures of its finest voxels",
                      "[pipeline][detail]") {
  Scene whole = sample_scene("cells:90");
  apply_settings({{"label-style", {"exact"}}, {"cap", {}}}, whole);
  check_same_meshes(backend, whole);
  Progress progress;
  const RegionTable expected = app::Engine(backend).measure_regions(whole, {}, progress).table;
  const RegionTable found = app::Engine(backend).measure_regions(following_view(whole), {}, progress).table;
  REQUIRE(found.rows.size() == expected.rows.size());
  for (size_t row = 0; row < found.rows.size(); ++row) {
    const LabelRegion& region = found.rows[row].region;
    const LabelRegion& wanted = expected.rows[row].region;
    CHECK((region.id == wanted.id && region.voxels == wanted.voxels));
    CHECK(glm::distance(region.centroid, wanted.centroid) < 1e-9);
    CHECK(glm::distance(region.bounds[1], wanted.bounds[1]) < 1e-9);
    CHECK(found.rows[row].mesh.value().area == Approx(expected.rows[row].mesh.value().area).epsilon(1e-5));
    CHECK(found.rows[row].mesh.value().volume.value() ==
          Approx(expected.rows[row].mesh.value().volume.value()).epsilon(1e-5));
  }
}

}  // namespace
}  // namespace isolens::testing
