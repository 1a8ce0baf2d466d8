#include <algorithm>
#include <array>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "base/host_memory.h"
#include "base/os/large_memory.h"
#include "base/scramble.h"
#include "render/coarse_scene.h"
#include "render/interruptible_backend.h"
#include "render/preview.h"
#include "render/surfaces/slabs.h"
#include "render/voxels/slice_stream.h"
#include "tests/render/following_volume.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

using namespace isolens;
using namespace isolens::testing;

namespace {

const glm::dmat4 skewed{{1, 0.1, 0, 0}, {0, -0.9, 0, 0}, {0.1, 0, 0.4, 0}, {50, -70, 10, 1}};

Scene sparse_noise_scene(glm::ivec3 dims) {
  return scene_of_field(dims, skewed, [](glm::ivec3 voxel) {
    const uint64_t number = scramble((voxel.z * 1000 + voxel.y) * 1000 + voxel.x) % 1000;
    return number == 0 ? std::numeric_limits<double>::quiet_NaN() : static_cast<double>(number) - 700;
  });
}

bool have_same_triangles(const Mesh& first, const Mesh& second) {
  return first.positions == second.positions && first.normals == second.normals &&
         first.faces == second.faces;
}

}  // namespace

TEST_ON_BOTH_BACKENDS("Slabs of any thickness weld into the whole mesh", "[pipeline]") {
  for (int variant = 0; variant < 48; ++variant) {
    CAPTURE(variant);
    Scene scene = sparse_noise_scene({35, 11, 30 + variant % 3});
    scene.cap = (variant & 1) != 0;
    scene.drop_nan = (variant & 2) != 0;
    if ((variant & 4) != 0) scene.clip_plane = glm::dvec4(0.3, 0.2, -1, 11);
    if ((variant & 8) != 0) scene.surfaces()[0].inside = Inside::below;
    if (variant >= 16) scene.surfaces()[0].crop = {{2, 1, 6 + variant % 4}, {30, 9, 22 + variant % 5}};
    Pipeline pipeline(backend);
    const Mesh whole = pipeline.mesh(scene, 0);
    REQUIRE(whole.faces.size() > 500);
    const Mesh with_edges = pipeline.mesh(scene, 0, true);
    CHECK(have_same_triangles(with_edges, whole));
    CHECK(with_edges.edges.size() == whole.positions.size());
    for (const int layers : {1, 3}) {
      const Mesh welded = gather_slabs(*backend, scene, 0, layers, true);
      CHECK(have_same_triangles(welded, whole));
      CHECK((welded.edges == with_edges.edges));
    }
  }
}

TEST_ON_BOTH_BACKENDS("Chunks that lie clear of the surface are left out, and change no bit of it",
                      "[pipeline]") {
  for (int variant = 0; variant < 24; ++variant) {
    CAPTURE(variant);
    const Inside inside = std::array{Inside::above, Inside::below, Inside::label}.at(variant % 3);
    // Lone voxels are inside, and their normals depend on the noise around them. Some slabs have none.
    Scene whole = scene_of_field({45, 38, 130}, skewed, [&](glm::ivec3 voxel) {
      const uint64_t number = scramble((voxel.z * 1000 + voxel.y) * 1000 + voxel.x) % 2000;
      const double value = number < 2 && voxel.z / 30 != 2 ? 5 : -1.0 - static_cast<double>(number);
      return number == 2 && variant >= 12 ? std::numeric_limits<double>::quiet_NaN()
             : inside == Inside::below    ? -value
                                          : value;
    });
    whole.surfaces()[0].inside = inside;
    whole.surfaces()[0].level = inside == Inside::label ? 5 : 0;
    whole.cap = (variant & 1) != 0;
    whole.drop_nan = variant >= 18;
    if ((variant & 2) != 0) whole.clip_plane = glm::dvec4(0.3, 0.2, -1, 60);
    if ((variant & 4) != 0) whole.surfaces()[0].crop = {{2, 1, 21}, {40, 36, 120}};
    const Mesh expected = Pipeline(backend).mesh(whole, 0);
    REQUIRE(expected.faces.size() > 500);
    const Scene large = following_view(whole);
    for (const glm::ivec3& chunk : {glm::ivec3(8), glm::ivec3(5, 9, 3), glm::ivec3(11, 7, 50)}) {
      source_of(large).chunk = chunk;
      for (const int layers : {1, 4})
        CHECK(have_same_triangles(gather_slabs(*backend, large, 0, layers, false), expected));
    }
  }
}

TEST_CASE("A stream gives no slices where nothing is inside, and stops when it is interrupted",
          "[pipeline]") {
  const Scene scene = following_view(scene_of_field(
      {16, 16, 64}, skewed, [](glm::ivec3 voxel) { return voxel == glm::ivec3(3, 3, 20) ? 1 : -1; }));
  const Volume& volume = *scene.first_volume();
  InterruptibleBackend backend(kernels::make_cpu_backend());
  SliceStream stream(volume, 0, 16, backend, InsideVoxels::of(volume, {.level = 0}));
  CHECK_FALSE(stream.slices(0, 16));
  CHECK(stream.slices(16, 32));
  CHECK_FALSE(stream.slices(32, 48));
  backend.set_interrupted(true);
  CHECK_THROWS_AS(stream.slices(48, 64), Cancelled);
}

TEST_ON_BOTH_BACKENDS("What does not fit in memory streams through it, to the same results", "[pipeline]") {
  Scene scene = sparse_noise_scene({33, 21, 250});
  scene.cap = true;
  scene.surfaces().push_back({.level = 250, .colour = {0, 200, 0}});
  std::vector<Scene> scenes(4, scene);
  scenes[1].surfaces()[0].opacity = 0.3;
  scenes[1].softness = 2;
  scenes[2].mode = DrawMode::both;
  scenes[3].inspection = Inspection::id;

  constexpr size_t limit = 3 << 20;
  Pipeline roomy(kernels::make_cpu_backend());
  backend->memory()->set_limit(limit);
  Pipeline tight(backend);
  for (const Scene& shown : scenes) {
    const Frame expected = roomy.render(shown);
    const Frame frame = tight.render(shown);
    CHECK(frame.is_streamed);
    CHECK_FALSE(expected.is_streamed);
    CHECK((frame.download() == expected.download()));
    CHECK(frame.vertices == expected.vertices);
    CHECK(frame.triangles == expected.triangles);
    CHECK(frame.truncated_pixels == expected.truncated_pixels);
  }
  CHECK(have_same_triangles(tight.mesh(scene, 1), roomy.mesh(scene, 1)));
  CHECK(tight.surfaces(scene).count(0).faces == roomy.mesh(scene, 0).faces.size());
  CHECK(tight.pick(scene, {80, 60}).value() == roomy.pick(scene, {80, 60}).value());
  CHECK(
      (tight.layers(scenes[1], {60, 30, 100, 90}).index == roomy.layers(scenes[1], {60, 30, 100, 90}).index));
  CHECK(backend->memory()->take_peak() <= limit);

  scene.surfaces() = {{.level = 298.5}};
  scene.samples = 1;
  CHECK_FALSE(tight.render(scene).is_streamed);
}

TEST_ON_BOTH_BACKENDS("When no slab fits, the error gives an amount that is enough", "[pipeline]") {
  const Scene scene = sparse_noise_scene({90, 70, 20});
  backend->memory()->set_limit(1 << 20);
  Pipeline pipeline(backend);
  std::string message;
  try {
    pipeline.render(scene);
  } catch (const kernels::BackendError& error) {
    message = error.what();
  }
  REQUIRE_THAT(message, Catch::Matchers::Matches(".* needs about [0-9]+ MiB, and the .* has 1 MiB"));
  backend->memory()->set_limit(std::stoul(message.substr(message.find("about ") + 6)) << 20);
  CHECK(
      (pipeline.render(scene).download() == Pipeline(kernels::make_cpu_backend()).render(scene).download()));
}

TEST_CASE("What would not fit in the machine's memory is refused before it is taken", "[pipeline]") {
  using Catch::Matchers::StartsWith;
  CHECK_NOTHROW(require_host_memory(64 << 20, "a little"));
  CHECK_THROWS_WITH(require_host_memory(os::installed_memory(), "all"), StartsWith("all would take"));

  Scene scene = sample_scene("sphere:8");
  scene.width = scene.height = 16384;
  scene.layers = kernels::max_layers;
  if (os::installed_memory() >> 28 >= uint64_t{24} * kernels::max_layers)
    SKIP("This machine has room for them");
  CHECK_THROWS_WITH(Pipeline(kernels::make_cpu_backend()).layers(scene, {0, 0, scene.width, scene.height}),
                    StartsWith("the fragment arrays would take"));
}

TEST_ON_BOTH_BACKENDS("Rows come from the top, and make up the picture", "[pipeline]") {
  Scene scene = sample_scene("gyroid:24:1");
  scene.softness = 3;
  scene.view().gizmo = scene.view().scale_bar = true;
  Image joined{scene.width};
  int bands = 0;
  Pipeline(backend, 20'000).render_rows(scene, [&](const Image& rows) {
    ++bands;
    joined.height += rows.height;
    joined.pixels.insert(joined.pixels.end(), rows.pixels.begin(), rows.pixels.end());
  });
  CHECK(bands > 10);
  CHECK((joined == Pipeline(backend).render(scene).download()));
}

TEST_CASE("A coarse volume puts a surface where the fine one does", "[pipeline]") {
  const glm::dvec3 centre(80, -85, 30);
  const auto distance = [&](glm::ivec3 voxel) {
    return glm::distance(glm::dvec3(skewed * glm::dvec4(voxel, 1)), centre);
  };
  Scene scene = scene_of_field({51, 43, 101}, skewed, [&](glm::ivec3 voxel) { return 13 - distance(voxel); });
  const BoundingSphere bounds = bounding_sphere(scene);
  CHECK_FALSE(coarse_volume(scene, scene.surfaces()[0], 1'000'000));
  show_coarse(scene, 0, coarse_volume(scene, scene.surfaces()[0], 20'000));
  CHECK(scene.sources.at(1).volume->voxels_per_frame() <= 20'000);
  CHECK(glm::distance(bounding_sphere(scene).centre, bounds.centre) < 1e-9);
  const Mesh mesh = Pipeline(kernels::make_cpu_backend()).mesh(scene, 0);
  REQUIRE(mesh.positions.size() > 300);
  double worst = 0;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    worst = std::max(worst, std::abs(glm::distance(mesh.world_position(vertex), centre) - 13));
  CHECK(worst < 0.15);

  const Scene labels =
      scene_of_field({51, 43, 101}, skewed, [&](glm::ivec3 voxel) { return distance(voxel) < 13 ? 8 : 2; });
  const auto picked = coarse_volume(labels, {.level = 5, .inside = Inside::label}, 20'000);
  const std::span values(reinterpret_cast<const double*>(picked->owned_bytes().get()),
                         picked->voxels_per_frame());
  CHECK(std::ranges::all_of(values, [](double value) { return value == 8 || value == 2; }));
}

TEST_CASE("A preview gets coarser after a slow frame, and goes after quick ones", "[pipeline]") {
  const auto backend = std::shared_ptr(kernels::make_cpu_backend());
  const Scene scene = sample_scene("gyroid:96");
  const Frame exact = Pipeline(backend).render(scene);
  Preview preview(backend);
  preview.follow(scene);
  preview.adapt(exact, 50);
  CHECK_FALSE(preview.is_needed());
  preview.adapt(exact, 500);
  REQUIRE(preview.is_needed());
  const Frame coarse = preview.render(scene);
  CHECK(coarse.triangles < exact.triangles / 2);
  CHECK(coarse.triangles > exact.triangles / 8);
  CHECK(coarse.width < exact.width);
  for (int frame = 0; frame < 40; ++frame) preview.adapt(coarse, 5);
  CHECK_FALSE(preview.is_needed());
}
