#include "pipeline/pipeline.h"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <glm/geometric.hpp>
#include <set>

#include "io/open_volume.h"
#include "pipeline/benchmark.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens;
using Catch::Approx;

namespace {

constexpr double ball_radius = 9;
const glm::dvec3 volume_centre(5019.5, -7015, 122.5);

/// The distance from a ball's surface, on a mirrored grid of unequal spacing that lies far from the origin.
Scene ball_scene(glm::dvec3 offset = {}) {
  const auto volume = std::make_shared<Volume>();
  volume->dims = {40, 61, 31};
  volume->index_to_world = {{1, 0, 0, 0}, {0, -0.5, 0, 0}, {0, 0, 1.5, 0}, {5000, -7000, 100, 1}};
  volume->data = std::make_unique<std::byte[]>(volume->bytes_per_frame());
  auto* values = reinterpret_cast<float*>(volume->data.get());
  for (int i = 0; i < 40 * 61 * 31; ++i) {
    const glm::dvec3 world(volume->index_to_world *
                           glm::dvec4(glm::ivec4(i % 40, i / 40 % 61, i / (40 * 61), 1)));
    values[i] = static_cast<float>(ball_radius - glm::distance(world, volume_centre + offset));
  }
  volume->suggested_surfaces = {{.level = 0}};
  Scene scene = make_scene(volume);
  scene.width = 161;
  scene.height = 121;
  return scene;
}

Scene sample_scene(const std::string& name) {
  Progress progress;
  Scene scene = make_scene(open_volume(name, progress));
  scene.width = 320;
  scene.height = 201;
  return scene;
}

Colour pixel_at(const Image& image, int column, int row) {
  return image.pixels.at(row * image.width + column);
}

/// The mean position of the pixels that are not background, from the image's centre.
glm::dvec2 centroid(const Image& image, Colour background) {
  glm::dvec3 sum(0);
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      if (pixel_at(image, column, row) != background)
        sum += glm::dvec3(column - image.width / 2, row - image.height / 2, 1);
    }
  }
  return glm::dvec2(sum) / sum.z;
}

}  // namespace

TEST_ON_BOTH_BACKENDS("A stage reruns only when its inputs change", "[pipeline]") {
  using Runs = PerStage<uint64_t>;
  Pipeline pipeline(backend);
  Scene scene = ball_scene();
  const auto runs_after_render = [&] {
    CHECK((pipeline.render(scene).download() == Pipeline(backend).render(scene).download()));
    return pipeline.runs();
  };
  CHECK(runs_after_render() == Runs{1, 1, 1});
  CHECK(runs_after_render() == Runs{1, 1, 1});
  scene.surfaces[0].colour = {10, 200, 30};
  CHECK(runs_after_render() == Runs{1, 1, 2});
  scene.background = {255, 255, 255};
  CHECK(runs_after_render() == Runs{1, 1, 3});
  scene.camera.azimuth += 5;
  CHECK(runs_after_render() == Runs{1, 2, 4});
  scene.width = 90;
  CHECK(runs_after_render() == Runs{1, 3, 5});
  scene.surfaces[0].level = -4;
  CHECK(runs_after_render() == Runs{2, 4, 6});
  scene.surfaces[0].level = 2;
  CHECK(!pipeline.mesh(scene, 0).faces.empty());
  CHECK(runs_after_render() == Runs{3, 5, 7});
  scene.volumes = ball_scene({3, 0, 0}).volumes;
  CHECK(runs_after_render() == Runs{4, 6, 8});
}

TEST_ON_BOTH_BACKENDS("A frame that is held is never drawn over", "[pipeline]") {
  Pipeline pipeline(backend);
  Scene scene = ball_scene();
  const Frame held = pipeline.render(scene);
  const Image before = held.download();
  for (const double level : {1, 2, 3}) {
    scene.surfaces[0].level = level;
    CHECK((pipeline.render(scene).download() != before));
  }
  CHECK((held.download() == before));
}

TEST_ON_BOTH_BACKENDS("Bands of rows give the same picture", "[pipeline]") {
  Scene scene = ball_scene();
  scene.mode = DrawMode::both;
  scene.camera.zoom = 4;
  Pipeline banded(backend, 11000);
  for (const Colour colour : {Colour{200, 0, 0}, Colour{0, 0, 200}}) {
    scene.surfaces[0].colour = colour;
    CHECK((banded.render(scene).download() == Pipeline(backend).render(scene).download()));
  }
}

TEST_ON_BOTH_BACKENDS("From the front, +x is on the right and +z is up", "[pipeline]") {
  Scene scene = ball_scene({8, 0, 4});
  scene.camera = {.azimuth = 0, .elevation = 0, .orthographic = true};
  const double pixels_per_unit = 60.5 / place_camera(scene.camera, bounding_sphere(scene)).half_extent;
  const glm::dvec2 found = centroid(Pipeline(backend).render(scene).download(), scene.background);
  CHECK(found.x == Approx(8 * pixels_per_unit).margin(0.3));
  CHECK(found.y == Approx(-4 * pixels_per_unit).margin(0.3));
}

TEST_ON_BOTH_BACKENDS("Picking finds the front of the surface in world units", "[pipeline]") {
  Pipeline pipeline(backend);
  Scene scene = ball_scene();
  for (const bool orthographic : {false, true}) {
    scene.camera = {.azimuth = 70, .elevation = -30, .roll = 20, .zoom = 2, .orthographic = orthographic};
    const View view = place_camera(scene.camera, bounding_sphere(scene));
    const glm::dvec3 hit = pipeline.pick(scene, {92, 51}).value() - volume_centre;
    CHECK(glm::length(hit) == Approx(ball_radius).margin(0.1));
    CHECK(glm::dot(hit, view.forward) < -5);
    CHECK(glm::dot(hit, view.right) > 1);
    CHECK(glm::dot(hit, view.up) > 1);
    CHECK(!pipeline.pick(scene, {0, 0}));
    CHECK(!pipeline.pick(scene, {161, 60}));
  }
}

TEST_ON_BOTH_BACKENDS("Surfaces hide one another by depth, in either order", "[pipeline]") {
  Scene scene = ball_scene();
  const Image outer = Pipeline(backend).render(scene).download();
  scene.surfaces.push_back({.level = 4, .colour = {255, 0, 0}});
  CHECK((Pipeline(backend).render(scene).download() == outer));
  std::swap(scene.surfaces[0], scene.surfaces[1]);
  CHECK((Pipeline(backend).render(scene).download() == outer));

  // With the front cut off, the red ball shows.
  scene.surfaces[1].crop.last.y = 30;
  scene.camera = {.azimuth = 0, .elevation = 0};
  const Colour centre = pixel_at(Pipeline(backend).render(scene).download(), 80, 60);
  CHECK(centre.red > 2 * centre.green);
}

TEST_ON_BOTH_BACKENDS("A clip plane is in world units", "[pipeline]") {
  Scene scene = ball_scene();
  scene.clip_plane = glm::dvec4(0, 2, 0, -2 * (volume_centre.y + 1.2));
  scene.cap = true;
  const Mesh mesh = Pipeline(backend).mesh(scene, 0);
  std::set<double> heights;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    heights.insert(mesh.world_position(vertex).y - volume_centre.y);
  CHECK(*heights.begin() == Approx(1.2).margin(1e-4));
  CHECK(*heights.rbegin() == Approx(ball_radius).margin(0.1));
}

TEST_ON_BOTH_BACKENDS("Edges are anti-aliased into straight alpha, and the key light is at the upper left",
                      "[pipeline]") {
  Scene scene = ball_scene();
  scene.background = {0, 0, 0, 0};
  scene.camera.zoom = 2;
  for (const int samples : {1, 4}) {
    scene.samples = samples;
    const Image image = Pipeline(backend).render(scene).download();
    std::set<int> alphas;
    for (const Colour& pixel : image.pixels) alphas.insert(pixel.alpha);
    CHECK(alphas == (samples == 1 ? std::set{0, 255} : std::set{0, 64, 128, 191, 255}));
    CHECK(pixel_at(image, 68, 46).red > pixel_at(image, 92, 74).red + 50);
  }
}

TEST_ON_BOTH_BACKENDS("An empty scene is its background", "[pipeline]") {
  Scene scene = ball_scene();
  scene.surfaces[0].level = 100;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Frame frame = Pipeline(backend).render(scene);
    CHECK(frame.triangles == 0);
    CHECK(std::ranges::count(frame.download().pixels, scene.background) == 161 * 121);
    scene.surfaces.clear();
  }
}

TEST_ON_BOTH_BACKENDS("A scene that cannot be drawn leaves the pipeline usable", "[pipeline]") {
  Pipeline pipeline(backend);
  const Scene scene = ball_scene();
  const Image before = pipeline.render(scene).download();
  Scene broken = scene;
  broken.surfaces[0].level = 3;
  broken.surfaces.push_back({.level = std::numeric_limits<double>::infinity()});
  CHECK_THROWS(pipeline.render(broken));
  CHECK((pipeline.render(scene).download() == before));
}

TEST_ON_BOTH_BACKENDS("The samples give the committed pictures", "[pipeline][same-bits]") {
  Pipeline pipeline(backend);
  const auto hash = [&](const Scene& scene) {
    return testing::hash_bytes(pipeline.render(scene).download().pixels);
  };
  Scene gyroid = sample_scene("gyroid:48:2");
  CHECK(hash(gyroid) == 0x1749b8234efe78f2);
  gyroid.camera.zoom = 30;
  gyroid.mode = DrawMode::both;
  CHECK(hash(gyroid) == 0x99fe13d0feb7c69d);
  CHECK(hash(sample_scene("orbital:64")) == 0x7a5ac92d9f2c9147);
}

TEST_ON_BOTH_BACKENDS("The benchmark times the stages that were asked for", "[pipeline]") {
  const Scene scene = sample_scene("sphere:32");
  const Benchmark all = run_benchmark(backend, scene, {}, 2);
  CHECK(all.triangles == Pipeline(backend).render(scene).triangles);
  CHECK(std::ranges::equal(all.timings, benchmark_stages(), {}, &StageTiming::stage));
  const std::vector<std::string> one{"raster"};
  CHECK(std::ranges::equal(run_benchmark(backend, scene, one, 1).timings, one, {}, &StageTiming::stage));
}
