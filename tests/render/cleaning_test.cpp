#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "base/scramble.h"
#include "mesh/count_pieces.h"
#include "render/pipeline.h"
#include "render/voxels/gaussian.h"
#include "render/voxels/prepared_voxels.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

using namespace isolens;
using namespace isolens::testing;
using Catch::Approx;
using std::numbers::pi;

namespace {

const glm::dmat4 stretched{{0.5, 0, 0, 0}, {0, -0.8, 0, 0}, {0, 0, 1.1, 0}, {100, 40, -7, 1}};
const glm::dmat4 hexagonal{{1, 0, 0, 0}, {-0.5, 0.866, 0, 0}, {0.2, 0, 1.3, 0}, {5, -7, 1, 1}};
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double noise(glm::ivec3 voxel) {
  return static_cast<double>(scramble((voxel.z * 1000 + voxel.y) * 1000 + voxel.x) % 1000);
}

Scene noise_scene(glm::ivec3 dims) {
  return scene_of_field(dims, hexagonal,
                        [](glm::ivec3 at) { return noise(at) == 0 ? not_a_number : noise(at) - 560; });
}

/// Blocks of 100 labels, with gaps between some.
Scene label_scene() {
  Scene scene = scene_of_field({75, 31, 28}, stretched, [](glm::ivec3 at) {
    return at.x % 15 == 4 ? 0 : 1 + at.x / 15 + 5 * (at.y * 5 / 31) + 25 * (at.z / 7);
  });
  scene.surfaces().clear();
  for (int label = 1; label <= 100; ++label)
    scene.surfaces().push_back({.level = static_cast<double>(label), .inside = Inside::label});
  return scene;
}

const glm::dvec3 big_centre(111, 28, 5);
const glm::dvec3 middle_centre(127, 31, 2);

/// A ball of radius 9 with a hollow of radius 5, a ball of radius 4, and one of radius 1.8.
Scene balls_scene() {
  return scene_of_field({67, 31, 23}, stretched, [](glm::ivec3 voxel) {
    const glm::dvec3 at(stretched * glm::dvec4(voxel, 1));
    return std::max({2 - std::abs(glm::distance(at, big_centre) - 7), 4 - glm::distance(at, middle_centre),
                     1.8 - glm::distance(at, {127, 21, 12})});
  });
}

double ball_area(double radius) { return 4 * pi * radius * radius; }

bool are_same(const Mesh& first, const Mesh& second) {
  return first.positions == second.positions && first.normals == second.normals &&
         first.faces == second.faces && first.edges == second.edges;
}

template <class Real = float>
std::vector<Real> prepared(kernels::Backend& backend, const Scene& scene) {
  const VoxelRecipe recipe = voxel_recipe(scene, scene.surfaces().front());
  const PreparedVoxels voxels(backend, recipe, recipe.whole_box());
  std::vector<Real> values(voxels.box().count());
  backend.memory()->copy(values.data(), voxels.device_volume().voxels().data, values.size() * sizeof(Real));
  return values;
}

}  // namespace

TEST_ON_BOTH_BACKENDS("Smoothing spreads a point equally in all directions of the world", "[pipeline]") {
  const glm::ivec3 dims(41, 35, 27);
  for (const glm::dmat4& axes : {stretched, hexagonal}) {
    for (const double sigma : {0.4, 2.0}) {
      Scene scene = scene_of_field(dims, axes, [&](glm::ivec3 at) { return at == dims / 2 ? 1 : 0; });
      scene.surfaces()[0].smoothing = sigma;
      const std::vector<float> values = prepared(*backend, scene);
      const double length = sigma * glm::length(axes[0]);
      for (const glm::dvec3 direction :
           {glm::dvec3(1, 0, 0), {0, 1, 0}, {0, 0, 1}, {0.6, 0.8, 0}, {0.48, -0.6, 0.64}}) {
        double total = 0;
        double variance = 0;
        for (int i = 0; i < dims.x * dims.y * dims.z; ++i) {
          if (values[i] == 0) continue;
          const glm::ivec3 step = glm::ivec3(i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y) - dims / 2;
          total += values[i];
          variance += values[i] * std::pow(glm::dot(glm::dmat3(axes) * glm::dvec3(step), direction), 2);
        }
        CHECK(total == Approx(1).epsilon(1e-5));
        CHECK(variance == Approx(length * length).epsilon(2e-3));
      }
    }
  }
  CHECK(gaussian_passes(glm::dmat3(stretched), 2).size() == 3);
}

TEST_ON_BOTH_BACKENDS("Smoothing keeps a constant exact, up to the borders and around NaN", "[pipeline]") {
  Scene scene =
      scene_of_field({21, 9, 5}, hexagonal, [](glm::ivec3 at) { return at.x == 7 ? not_a_number : 0.7; });
  scene.surfaces()[0].smoothing = 3;
  const std::vector<float> values = prepared(*backend, scene);
  CHECK(std::ranges::count(values, 0.7F) == 20 * 9 * 5);
  CHECK(std::isnan(values[7]));
}

TEST_ON_BOTH_BACKENDS("Smoothing doubles keeps what floats would lose", "[pipeline]") {
  Scene scene = scene_of_field({31, 3, 2}, stretched, [](glm::ivec3) { return 0; });
  Volume& volume = volume_of(scene);
  std::vector<double> ramp(volume.voxels_per_frame());
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = 1e12 + static_cast<double>(i % 31);
  volume.type = ScalarType::f64;
  std::memcpy(volume.allocate_voxels(), ramp.data(), volume.bytes_per_frame());
  scene.surfaces()[0].smoothing = 1;
  CHECK(prepared<double>(*backend, scene)[17] - 1e12 == Approx(17).margin(1e-3));
}

TEST_ON_BOTH_BACKENDS("A wrapped grid reaches its cell's far faces, and is smoothed across them",
                      "[pipeline]") {
  const glm::ivec3 dims(12, 7, 5);
  const auto rolled = [&](glm::ivec3 roll) {
    Scene scene = scene_of_field(dims, hexagonal, [&](glm::ivec3 at) { return noise((at + roll) % dims); });
    volume_of(scene).is_periodic = scene.wrap = true;
    scene.surfaces()[0].smoothing = 2;
    return scene;
  };
  const std::vector<float> values = prepared(*backend, rolled({0, 0, 0}));
  REQUIRE(values.size() == 13 * 8 * 6);
  CHECK(values.back() == values.front());
  CHECK(prepared(*backend, rolled({5, 3, 2})).front() == values[(2 * 8 + 3) * 13 + 5]);

  Scene solid = rolled({0, 0, 0});
  solid.surfaces()[0] = {.level = -1};
  solid.cap = true;
  Pipeline pipeline(backend);
  const double voxel = 0.866 * 1.3;
  CHECK(pipeline.summarise(solid, 0).volume == Approx(12 * 7 * 5 * voxel));
  volume_of(solid).is_periodic = false;
  CHECK(pipeline.summarise(solid, 0).volume == Approx(11 * 6 * 4 * voxel));
}

TEST_ON_BOTH_BACKENDS("Live measures match shapes with known answers, and the host's", "[pipeline]") {
  Scene scene = balls_scene();
  Pipeline pipeline(backend);
  const SurfaceSummary all = pipeline.summarise(scene, 0);
  CHECK(all.pieces == 4);
  CHECK(all.area == Approx(ball_area(9) + ball_area(5) + ball_area(4) + ball_area(1.8)).epsilon(0.01));
  CHECK(all.volume ==
        Approx(ball_volume(9) - ball_volume(5) + ball_volume(4) + ball_volume(1.8)).epsilon(0.01));
  const MeshMeasures on_host = measure(pipeline.mesh(scene, 0));
  CHECK(all.area == Approx(on_host.area).epsilon(1e-12));
  CHECK(all.volume == Approx(*on_host.volume).epsilon(1e-12));

  scene.clip_plane = glm::dvec4(-1, 0, 0.1, big_centre.x - 0.1 * big_centre.z);
  scene.surfaces()[0].crop.first.y = 15;
  const SurfaceSummary open = pipeline.summarise(scene, 0);
  CHECK(open.pieces == 2);
  CHECK_FALSE(open.volume);
  scene.cap = true;
  const SurfaceSummary capped = pipeline.summarise(scene, 0);
  CHECK(capped.pieces == 1);
  CHECK(capped.area == Approx(open.area).epsilon(1e-12));
  CHECK(capped.volume == Approx((ball_volume(9) - ball_volume(5)) / 4).epsilon(0.02));
  CHECK(capped.volume == Approx(*measure(pipeline.mesh(scene, 0)).volume).epsilon(1e-12));

  scene.surfaces()[0].level = 50;
  CHECK(pipeline.summarise(scene, 0) == SurfaceSummary{.volume = 0});
}

TEST_ON_BOTH_BACKENDS("Pieces are kept by their size, as the largest, or as the nearest", "[pipeline]") {
  Scene scene = balls_scene();
  Pipeline pipeline(backend);
  const Mesh whole = pipeline.mesh(scene, 0);
  const auto kept = [&](const PieceFilter& filter) {
    scene.surfaces()[0].pieces = filter;
    const Mesh mesh = pipeline.mesh(scene, 0);
    CHECK(pipeline.render(scene).triangles == mesh.faces.size());
    auto rest = whole.positions.begin();
    CHECK(std::ranges::all_of(mesh.positions, [&](const kernels::Float3& position) {
      rest = std::find(rest, whole.positions.end(), position);
      return rest != whole.positions.end();
    }));
    const SurfaceSummary summary = pipeline.summarise(scene, 0);
    CHECK(summary.pieces == count_pieces(mesh));
    return summary;
  };
  CHECK(kept({.min_size = 3}).pieces == 4);
  CHECK(are_same(pipeline.mesh(scene, 0), whole));
  CHECK(kept({.min_size = 7.7}).pieces == 3);
  CHECK(kept({.min_size = 8.1}).pieces == 2);
  CHECK(kept({.min_size = 1e300, .keep = Keep::largest}).pieces == 0);
  CHECK(kept({.keep = Keep::largest}).volume == Approx(ball_volume(9)).epsilon(0.01));
  CHECK(kept({.keep = Keep::nearest, .point = middle_centre}).area == Approx(ball_area(4)).epsilon(0.02));
  CHECK(kept({.keep = Keep::nearest, .point = big_centre}).volume == Approx(-ball_volume(5)).epsilon(0.02));
  CHECK(kept({9, Keep::nearest, middle_centre}).area == Approx(ball_area(9)).epsilon(0.01));
  CHECK(kept({0, Keep::nearest, {1e300, 0, 0}}).pieces == 1);
}

TEST_ON_BOTH_BACKENDS("The largest piece is the solid around a cavity of greater area", "[pipeline]") {
  Scene scene = scene_of_field({25, 15, 13}, stretched, [](glm::ivec3 at) {
    const int depth = std::min({at.x, at.y, at.z, 24 - at.x, 14 - at.y, 12 - at.z});
    const bool is_hollow = depth > 1 && (at.x % 2 == 0 || at.y == 2);
    return depth == 0 || is_hollow ? -1 : 1;
  });
  Pipeline pipeline(backend);
  const SurfaceSummary both = pipeline.summarise(scene, 0);
  scene.surfaces()[0].pieces.keep = Keep::largest;
  const SurfaceSummary solid = pipeline.summarise(scene, 0);
  REQUIRE(solid.area < both.area / 2);
  CHECK(solid.volume == Approx(23 * 13 * 11 * 0.44).epsilon(0.01));
}

TEST_ON_BOTH_BACKENDS("Cleaning gives the same bits on one thread, on this back end and in slabs",
                      "[pipeline]") {
  Pipeline reference(kernels::make_cpu_backend(1));
  for (int variant = 0; variant < 8; ++variant) {
    CAPTURE(variant);
    Scene scene = noise_scene({43, 19, 200});
    Surface& surface = scene.surfaces()[0];
    scene.samples = 1;
    scene.width = 61;
    scene.height = 91;
    scene.cap = (variant & 1) != 0;
    volume_of(scene).is_periodic = scene.wrap = (variant & 2) != 0;
    if (variant != 2) surface.smoothing = 0.6;
    if (variant > 3) surface.pieces = {2.5, static_cast<Keep>(variant % 3), {20, 0, 90}};
    if (variant == 5) scene.mode = DrawMode::both;
    if (variant == 1) {
      auto* values = reinterpret_cast<float*>(volume_of(scene).owned_bytes().get());
      for (size_t i = 0; i < volume_of(scene).voxels_per_frame(); ++i)
        values[i] = i % 43 > 36 && values[i] > 0 ? 3 : 0;
      surface.level = 3;
      surface.inside = Inside::label;
      scene.clip_plane = glm::dvec4(0.3, 0.2, -0.1, 9);
    }
    const Mesh expected = reference.mesh(scene, 0, true);
    REQUIRE(expected.faces.size() > 1000);
    CHECK(reference.summarise(scene, 0).pieces == count_pieces(expected));
    const Image picture = reference.render(scene).download();
    const SurfaceSummary summary = reference.summarise(scene, 0);
    size_t limit = 0;
    for (const bool is_tight : {false, true}) {
      backend->trim();
      backend->memory()->take_peak();
      backend->memory()->set_limit(limit);
      Pipeline pipeline(backend, 2000);
      const Frame frame = pipeline.render(scene);
      limit = backend->memory()->take_peak() / 2;
      CHECK(frame.is_streamed == is_tight);
      CHECK(frame.triangles == expected.faces.size());
      CHECK(frame.vertices == expected.positions.size());
      CHECK((frame.download() == picture));
      CHECK(are_same(pipeline.mesh(scene, 0, true), expected));
      CHECK(pipeline.summarise(scene, 0) == summary);
    }
  }
}

TEST_ON_BOTH_BACKENDS("A label among many has the mesh that it has alone", "[pipeline]") {
  Scene scene = label_scene();
  scene.cap = true;
  scene.clip_plane = glm::dvec4(0.2, 0.1, -1, -9);
  Pipeline all(backend);
  Pipeline single(backend);
  for (const size_t index : {0, 37, 54, 99}) {
    Scene alone = scene;
    alone.surfaces() = {scene.surfaces()[index]};
    CHECK(are_same(all.mesh(scene, index, true), single.mesh(alone, 0, true)));
  }

  scene.clip_plane.reset();
  for (Surface& surface : scene.surfaces()) surface.smoothing = 1.5;
  const auto* labels = reinterpret_cast<const float*>(scene.first_volume()->owned_bytes().get());
  Scene mask = scene_of_field({75, 31, 28}, stretched, [&](glm::ivec3 at) {
    return labels[(at.z * 31 + at.y) * 75 + at.x] == 64 ? 1 : 0;
  });
  mask.surfaces()[0] = {.level = 0.5, .smoothing = 1.5};
  const Mesh expected = single.mesh(mask, 0, true);
  const Mesh mesh = all.mesh(scene, 63, true);
  REQUIRE(expected.faces.size() > 100);
  CHECK((mesh.faces == expected.faces && mesh.edges == expected.edges && mesh.normals == expected.normals));
  CHECK(measure(mesh).volume == Approx(*measure(expected).volume).epsilon(1e-5));
  CHECK(glm::distance(mesh.world_position(9), expected.world_position(9)) < 1e-4);
  CHECK(backend->memory()->used() < 75 * scene.first_volume()->bytes_per_frame());
}

TEST_ON_BOTH_BACKENDS("Hiding, removing or moving a surface extracts no other", "[pipeline]") {
  Scene scene = label_scene();
  scene.surfaces().resize(12);
  Pipeline pipeline(backend);
  const Frame all = pipeline.render(scene);
  const size_t hidden_faces = pipeline.mesh(scene, 3).faces.size();
  scene.surfaces()[3].visible = false;
  CHECK(pipeline.render(scene).triangles == all.triangles - hidden_faces);
  CHECK(pipeline.mesh(scene, 3).faces.empty());
  scene.surfaces().erase(scene.surfaces().begin());
  std::swap(scene.surfaces()[0], scene.surfaces()[7]);
  CHECK((pipeline.render(scene).download() == Pipeline(backend).render(scene).download()));
  CHECK(pipeline.runs().extract == 1);
}

TEST_ON_BOTH_BACKENDS("Smoothed frames are kept for a new level, and loaded ahead", "[pipeline]") {
  Scene scene = noise_scene({21, 9, 40});
  Volume& volume = volume_of(scene);
  volume.dims.z = 10;
  volume.frames = 4;
  volume.set_voxels(volume.owned_bytes());
  scene.surfaces()[0].smoothing = 0.7;
  Scene next = scene;
  next.surfaces()[0].frame = 1;
  Scene moved = scene;
  moved.surfaces()[0].level = -40;
  const Mesh expected_next = Pipeline(backend).mesh(next, 0);
  const Mesh expected_moved = Pipeline(backend).mesh(moved, 0);
  REQUIRE(expected_next.faces.size() > 100);

  Pipeline pipeline(backend);
  pipeline.render(scene);
  pipeline.load_ahead(next);
  pipeline.render(scene);
  CHECK(pipeline.runs().extract == 1);
  // Whatever read the volume from here on would find nothing.
  std::memset(volume.owned_bytes().get(), 0, volume.bytes_per_frame() * volume.frames);
  CHECK(are_same(pipeline.mesh(next, 0), expected_next));
  CHECK(are_same(pipeline.mesh(moved, 0), expected_moved));
}
