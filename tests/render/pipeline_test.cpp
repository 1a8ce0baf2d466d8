#include "render/pipeline.h"

#include <algorithm>
#include <array>
#include <catch2/catch_approx.hpp>
#include <glm/geometric.hpp>
#include <set>

#include "tests/render/scenes.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens;
using Catch::Approx;
using testing::pixel_at;
using testing::sample_scene;

namespace {

constexpr double ball_radius = 9;
const glm::dvec3 volume_centre(5019.5, -7015, 122.5);

/// The distance from a ball's surface, on a mirrored grid of unequal spacing that lies far from the origin.
Scene ball_scene(glm::dvec3 offset = {}) {
  const glm::dmat4 index_to_world{{1, 0, 0, 0}, {0, -0.5, 0, 0}, {0, 0, 1.5, 0}, {5000, -7000, 100, 1}};
  return testing::scene_of_field({40, 61, 31}, index_to_world, [&](glm::ivec3 voxel) {
    return ball_radius -
           glm::distance(glm::dvec3(index_to_world * glm::dvec4(voxel, 1)), volume_centre + offset);
  });
}

/// The mean position of the pixels that are not background, from the image's centre.
glm::dvec2 centroid(const Image& image, Colour background) {
  glm::dvec3 sum(0);
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      if (pixel_at(image, {column, row}) != background)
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
  scene.surfaces()[0].colour = {10, 200, 30};
  CHECK(runs_after_render() == Runs{1, 1, 2});
  scene.background = {255, 255, 255};
  CHECK(runs_after_render() == Runs{1, 1, 3});
  scene.camera().azimuth += 5;
  CHECK(runs_after_render() == Runs{1, 2, 4});
  scene.width = 90;
  CHECK(runs_after_render() == Runs{1, 3, 5});
  scene.surfaces()[0].level = -4;
  CHECK(runs_after_render() == Runs{2, 4, 6});
  scene.surfaces()[0].level = 2;
  CHECK(!pipeline.mesh(scene, 0).faces.empty());
  CHECK(runs_after_render() == Runs{3, 5, 7});
  scene.sources = ball_scene({3, 0, 0}).sources;
  CHECK(runs_after_render() == Runs{4, 6, 8});
}

TEST_ON_BOTH_BACKENDS("A frame that is held is never drawn over", "[pipeline]") {
  Pipeline pipeline(backend);
  Scene scene = ball_scene();
  const Frame held = pipeline.render(scene);
  const Image before = held.download();
  for (const double level : {1, 2, 3}) {
    scene.surfaces()[0].level = level;
    CHECK((pipeline.render(scene).download() != before));
  }
  CHECK((held.download() == before));
}

TEST_ON_BOTH_BACKENDS("Bands of rows give the same picture", "[pipeline]") {
  Scene scene = ball_scene();
  scene.mode = DrawMode::both;
  scene.camera().zoom = 4;
  Pipeline banded(backend, 11000);
  for (const Colour colour : {Colour{200, 0, 0}, Colour{0, 0, 200}}) {
    scene.surfaces()[0].colour = colour;
    CHECK((banded.render(scene).download() == Pipeline(backend).render(scene).download()));
  }
}

TEST_ON_BOTH_BACKENDS("From the front, +x is on the right and +z is up", "[pipeline]") {
  Scene scene = ball_scene({8, 0, 4});
  scene.camera() = {.azimuth = 0, .elevation = 0, .orthographic = true};
  const double pixels_per_unit = 60.5 / place_camera(scene.camera(), bounding_sphere(scene)).half_extent;
  const glm::dvec2 found = centroid(Pipeline(backend).render(scene).download(), scene.background);
  CHECK(found.x == Approx(8 * pixels_per_unit).margin(0.3));
  CHECK(found.y == Approx(-4 * pixels_per_unit).margin(0.3));
}

TEST_ON_BOTH_BACKENDS("Picking finds the front of the surface in world units", "[pipeline]") {
  Pipeline pipeline(backend);
  Scene scene = ball_scene();
  for (const bool orthographic : {false, true}) {
    scene.camera() = {.azimuth = 70, .elevation = -30, .roll = 20, .zoom = 2, .orthographic = orthographic};
    const CameraPose view = place_camera(scene.camera(), bounding_sphere(scene));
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
  scene.surfaces().push_back({.level = 4, .colour = {255, 0, 0}});
  CHECK((Pipeline(backend).render(scene).download() == outer));
  std::swap(scene.surfaces()[0], scene.surfaces()[1]);
  CHECK((Pipeline(backend).render(scene).download() == outer));

  // With the front cut off, the red ball shows.
  scene.surfaces()[1].crop.last.y = 30;
  scene.camera() = {.azimuth = 0, .elevation = 0};
  const Colour centre = pixel_at(Pipeline(backend).render(scene).download(), {80, 60});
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
  scene.camera().zoom = 2;
  for (const int samples : {1, 4}) {
    scene.samples = samples;
    const Image image = Pipeline(backend).render(scene).download();
    std::set<int> alphas;
    for (const Colour& pixel : image.pixels) alphas.insert(pixel.alpha);
    CHECK(alphas == (samples == 1 ? std::set{0, 255} : std::set{0, 64, 128, 191, 255}));
    CHECK(pixel_at(image, {68, 46}).red > pixel_at(image, {92, 74}).red + 50);
  }
}

TEST_ON_BOTH_BACKENDS("An empty scene is its background", "[pipeline]") {
  Scene scene = ball_scene();
  scene.surfaces()[0].level = 100;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Frame frame = Pipeline(backend).render(scene);
    CHECK(frame.triangles == 0);
    CHECK(std::ranges::count(frame.download().pixels, scene.background) == 161 * 121);
    scene.surfaces().clear();
  }
}

TEST_ON_BOTH_BACKENDS("A scene that cannot be drawn leaves the pipeline usable", "[pipeline]") {
  Pipeline pipeline(backend);
  const Scene scene = ball_scene();
  const Image before = pipeline.render(scene).download();
  Scene broken = scene;
  broken.surfaces()[0].level = 3;
  broken.surfaces().push_back({.level = std::numeric_limits<double>::infinity()});
  CHECK_THROWS(pipeline.render(broken));
  CHECK((pipeline.render(scene).download() == before));
}

TEST_ON_BOTH_BACKENDS("Nested translucent balls both show from every side, in either order", "[pipeline]") {
  Scene scene = ball_scene();
  scene.background = {0, 0, 0, 0};
  scene.surfaces() = {{.level = 0, .colour = {0, 0, 255}, .opacity = 0.3},
                      {.level = 4, .colour = {255, 0, 0}, .opacity = 0.3}};
  Pipeline pipeline(backend);
  for (const double azimuth : {0, 100, 200, 300}) {
    scene.camera() = {.azimuth = azimuth, .elevation = azimuth / 2 - 70, .zoom = 2};
    const Frame frame = pipeline.render(scene);
    const Image image = frame.download();
    CHECK(frame.truncated_pixels == 0);
    for (int step = -6; step <= 6; ++step) {
      CHECK(pixel_at(image, {80 + step, 60}).alpha == std::lround(255 * (1 - std::pow(0.7, 4))));
      CHECK(pixel_at(image, {80 + step, 60}).red > pixel_at(image, {80 + step, 60}).green + 40);
    }
    CHECK(pixel_at(image, {103, 60}).alpha == std::lround(255 * (1 - 0.7 * 0.7)));
    std::swap(scene.surfaces()[0], scene.surfaces()[1]);
    CHECK((pipeline.render(scene).download() == image));
  }
  scene.layers = 4;
  CHECK(pipeline.render(scene).truncated_pixels == 0);
  scene.layers = 3;
  CHECK(pipeline.render(scene).truncated_pixels > 500);

  const uint64_t rasterized = pipeline.runs().raster;
  const Colour alpha = pixel_at(pipeline.render(scene).download(), {80, 60});
  for (const Compositor compositor : {Compositor::sum, Compositor::norm}) {
    scene.compositor = compositor;
    const Colour other = pixel_at(pipeline.render(scene).download(), {80, 60});
    CHECK(other.alpha == alpha.alpha);
    CHECK(other.red > alpha.red);
  }
  CHECK(pipeline.runs().raster == rasterized);
}

TEST_ON_BOTH_BACKENDS("Softness fades out beyond the silhouette and leaves the interior alone",
                      "[pipeline]") {
  Scene scene = ball_scene();
  scene.background = {0, 0, 0, 0};
  scene.samples = 1;
  scene.surfaces()[0].opacity = 0.5;
  const Image hard = Pipeline(backend).render(scene).download();
  scene.softness = 9;
  const Image soft = Pipeline(backend).render(scene).download();
  CHECK(std::ranges::equal(hard.pixels, soft.pixels,
                           [](Colour before, Colour after) { return before.alpha == 0 || before == after; }));
  int edge = 80;
  while (pixel_at(hard, {edge, 60}).alpha != 0) ++edge;
  for (int column = edge; column < edge + 7; ++column)
    CHECK(pixel_at(soft, {column, 60}).alpha < pixel_at(soft, {column - 1, 60}).alpha);
  CHECK(pixel_at(soft, {edge + 10, 60}).alpha == 0);
  CHECK((Pipeline(backend, 11000).render(scene).download() == soft));
}

TEST_ON_BOTH_BACKENDS("Fragment arrays merge the surfaces, in world units", "[pipeline]") {
  Scene scene = ball_scene();
  scene.surfaces().push_back({.level = 4});
  scene.layers = 5;
  Pipeline pipeline(backend);
  const FragmentLayers centre = pipeline.layers(scene, {80, 60, 81, 61});
  const double distance = place_camera(scene.camera(), bounding_sphere(scene)).distance;
  const auto outer_faces = static_cast<int32_t>(pipeline.mesh(scene, 0).faces.size());
  for (int layer = 0; layer < 4; ++layer) {
    CHECK(centre.zbuf[layer] - distance == Approx(std::array{-9, -5, 5, 9}[layer]).margin(0.1));
    CHECK((centre.index[layer] >= outer_faces) == (layer == 1 || layer == 2));
  }
  CHECK(centre.index[4] == -1);
  const FragmentLayers banded = Pipeline(backend, 50000).layers(scene, {0, 0, 161, 121});
  CHECK(std::ranges::equal(centre.index, std::span(banded.index).subspan((60 * 161 + 80) * 5, 5)));
}

TEST_ON_BOTH_BACKENDS("The inspector shows what the fragment arrays hold", "[pipeline]") {
  Scene scene = ball_scene();
  Pipeline pipeline(backend);
  const auto centre = [&](Inspection inspection, int layer) {
    scene.inspection = inspection;
    scene.inspected_layer = layer;
    return pixel_at(pipeline.render(scene).download(), {80, 60});
  };
  const Colour bary = centre(Inspection::bary, 1);
  const FragmentLayers layers = pipeline.layers(scene, {80, 60, 81, 61});
  CHECK(bary.red == std::lround(255 * layers.bary[1].x));
  CHECK(bary.blue == std::lround(255 * layers.bary[1].z));
  CHECK(centre(Inspection::normal, 0).blue == 255);
  CHECK(centre(Inspection::depth, 0).green > centre(Inspection::depth, 1).green + 30);
  CHECK(centre(Inspection::id, 0) != centre(Inspection::id, 1));
  CHECK(centre(Inspection::layer, 0).red > centre(Inspection::layer, 1).red + 30);
  CHECK(centre(Inspection::layer, 2) == scene.background);
  CHECK(centre(Inspection::count, 2) != scene.background);
}

TEST_ON_BOTH_BACKENDS("The samples give the committed pictures", "[pipeline][same-bits]") {
  Pipeline pipeline(backend);
  const auto hash = [&](const Scene& scene) {
    return testing::hash_bytes(pipeline.render(scene).download().pixels);
  };
  Scene gyroid = sample_scene("gyroid:48:2");
  CHECK(hash(gyroid) == 0x1749b8234efe78f2);
  gyroid.camera().zoom = 30;
  gyroid.mode = DrawMode::both;
  CHECK(hash(gyroid) == 0x99fe13d0feb7c69d);
  CHECK(hash(sample_scene("orbital:64")) == 0x7a5ac92d9f2c9147);
}

TEST_ON_BOTH_BACKENDS("Translucent, soft and inspected pictures are the committed ones",
                      "[pipeline][same-bits]") {
  Pipeline pipeline(backend);
  Scene scene = sample_scene("orbital:48");
  scene.surfaces()[0].opacity = 0.4;
  scene.softness = 3.5;
  struct Committed {
    uint64_t hash, truncated_pixels;
  };
  constexpr std::array<Committed, 12> committed{{{0x84a494f38985f749, 0},
                                                 {0xab63f7204b7ff2a8, 0},
                                                 {0xa7ac38b2e47bc97a, 1287},
                                                 {0xe356dcb9b8b8cefb, 1287},
                                                 {0xed083319faac2248, 0},
                                                 {0xdb40fed45f7f2b88, 0},
                                                 {0x78833b4685ea4a85, 0},
                                                 {0x50294889779df87c, 0},
                                                 {0x9e0970c716f56b38, 0},
                                                 {0xb9786b228e76a6e1, 0},
                                                 {0xd31e8bfd48c23bc3, 0},
                                                 {0x11fc06d307e779be, 0}}};
  for (int view = 0; view < 12; ++view) {
    CAPTURE(view);
    scene.mode = static_cast<DrawMode>(view / 2 % 3);
    scene.compositor = static_cast<Compositor>(view % 3);
    scene.inspection = static_cast<Inspection>(std::max(view - 4, 0));
    const Frame frame = pipeline.render(scene);
    CHECK(testing::hash_bytes(frame.download().pixels) == committed.at(view).hash);
    CHECK(frame.truncated_pixels == committed.at(view).truncated_pixels);
  }
}
