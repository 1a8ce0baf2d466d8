// Volume rendering against closed forms and a naive marcher.
#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <random>

#include "kernels/shared/shade/pixel.h"
#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"
#include "tests/render/naive_marcher.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

using Catch::Approx;
using testing::BackendPointer;
using testing::scene_of_field;

/// The view is along +y, with no perspective, no light and no background.
Scene seen_from_front(Scene scene, const std::string& transfer, const std::string& mode = "composite") {
  apply_settings({{"level", {FieldValue()}},
                  {"volume-render", {mode}},
                  {"transfer", {transfer}},
                  {"volume-light", {"none"}},
                  {"azimuth", {0.0}},
                  {"elevation", {0.0}},
                  {"orthographic", {}},
                  {"background", {"transparent"}}},
                 scene);
  return scene;
}

Scene block(glm::dvec3 spacing = glm::dvec3(1)) {
  return scene_of_field({21, 21, 21}, glm::scale(glm::dmat4(1), spacing),
                        [](const glm::ivec3&) { return 5; });
}

/// Its values rise from 0 to 20 along the line of sight.
Scene ramp() {
  return scene_of_field({21, 21, 21}, glm::dmat4(1), [](const glm::ivec3& voxel) { return voxel.y; });
}

Colour middle_of(const BackendPointer& backend, const Scene& scene) {
  const Image image = Pipeline(backend).render(scene).download();
  return image.pixels[image.pixels.size() / 2];
}

Approx code_of(double share) { return Approx(255 * share).margin(1); }

TEST_ON_BOTH_BACKENDS("A uniform block has the opacity of its length, at any spacing and size of picture",
                      "[rays]") {
  const double passed = std::pow(0.95, 20);
  Scene scene = seen_from_front(block(), "0:#ff8000:0.05");
  const Colour colour = middle_of(backend, scene);
  CHECK(colour.alpha == code_of(1 - passed));
  CHECK((colour.red == 255 && colour.green == 128 && colour.blue == 0));
  scene.width = scene.height = 7;
  CHECK(middle_of(backend, scene) == colour);
  CHECK(middle_of(backend, seen_from_front(block({2, 4, 2}), "0:white:0.05")).alpha ==
        code_of(1 - passed * passed));

  for (const auto& [name, value] :
       {std::pair{"crop", "0,3,0,20,13,20"}, {"clip", "0,1,0,-10"}, {"volume-slab", "10"}}) {
    Scene cut = scene;
    apply_settings({{name, {value}}}, cut);
    CAPTURE(name);
    CHECK(middle_of(backend, cut).alpha == code_of(1 - std::sqrt(passed)));
  }
  // From within, only what lies ahead counts.
  scene.camera().orthographic = false;
  scene.camera().zoom = 40;
  const double ahead = 10 + place_camera(scene.camera(), bounding_sphere(scene)).distance;
  REQUIRE(ahead < 19);
  CHECK(middle_of(backend, scene).alpha == Approx(255 * (1 - std::pow(0.95, ahead))).margin(1.5));
}

TEST_ON_BOTH_BACKENDS("A ramp has the integral of its function, however narrow a peak is", "[rays]") {
  // The integral of -ln(1 - a) from 0 to A is A + (1 - A) ln(1 - A).
  const auto mean_extinction = [](double top) { return (top + (1 - top) * std::log(1 - top)) / top; };
  CHECK(middle_of(backend, seen_from_front(ramp(), "0:white:0,20:white:0.1")).alpha ==
        code_of(1 - std::exp(-20 * mean_extinction(0.1))));
  CHECK(middle_of(backend, seen_from_front(ramp(), "7.3:white:0,7.5:white:0.9,7.7:white:0")).alpha ==
        code_of(1 - std::exp(-0.4 * mean_extinction(0.9))));
  CHECK(middle_of(backend, seen_from_front(ramp(), "0:white:0,20:white:0.1,1e6:white:1")).alpha ==
        code_of(1 - std::exp(-20 * mean_extinction(0.1))));
  CHECK(middle_of(backend, seen_from_front(block(), "0:white:0.5,5:white:0,10:white:0.5")).alpha == 0);
}

TEST_ON_BOTH_BACKENDS("Projections give the extremes and the mean of a ramp, and of a slab of it", "[rays]") {
  for (const auto& [mode, whole, in_slab] :
       {std::tuple{"mip", 20.0, 12.0}, {"minip", 0.0, 8.0}, {"mean", 10.0, 10.0}}) {
    CAPTURE(mode);
    Scene scene = seen_from_front(ramp(), "-10:black:1,30:white:1", mode);
    CHECK(middle_of(backend, scene).red == code_of((whole + 10) / 40));
    scene.renderings().front().slab = 4;
    CHECK(middle_of(backend, scene).red == code_of((in_slab + 10) / 40));
  }
}

TEST_ON_BOTH_BACKENDS("A sheet of one voxel shows no stripes from any side, on a stretched grid too",
                      "[rays]") {
  const bool is_stretched = GENERATE(false, true);
  const std::string mode = GENERATE("composite", "mip");
  Scene scene = scene_of_field({15, 21, 15}, glm::dmat4(1),
                               [](const glm::ivec3& voxel) { return voxel.y == 10 ? 255 : 0; });
  if (is_stretched) {
    const auto stretch = std::make_shared<GridStretch>();
    const auto volume = std::make_shared<Volume>(*scene.first_volume(), scene.first_volume()->voxel_source());
    for (int axis = 0; axis < 3; ++axis) {
      for (int voxel = 0; voxel < volume->dims[axis]; ++voxel) {
        const float from_middle = static_cast<float>(voxel - 10) / 10;
        stretch->places[axis].push_back(axis == 1 ? 10 + 2 * from_middle +
                                                        8 * from_middle * from_middle * from_middle
                                                  : static_cast<float>(voxel));
      }
    }
    volume->stretch = stretch;
    scene.sources.front().volume = volume;
  }
  scene = seen_from_front(scene, "150:red:0,255:white:0.9", mode);
  scene.width = scene.height = 24;
  scene.camera() = {.azimuth = 35, .elevation = 20, .zoom = 4, .orthographic = true};
  const Image image = Pipeline(backend).render(scene).download();
  const auto [least, most] = std::ranges::minmax(image.pixels, {}, &Colour::alpha);
  CAPTURE(is_stretched, mode);
  CHECK(least.alpha > 20);
  CHECK(most.alpha - least.alpha < 8);
}

TEST_ON_BOTH_BACKENDS("Fog and a translucent ball are composited in one order of depth", "[rays]") {
  Scene scene = seen_from_front(block(), "0:#ff0000:0.1");
  const Scene ball = scene_of_field({21, 21, 21}, glm::dmat4(1), [](const glm::dvec3& voxel) {
    return 5 - glm::distance(voxel, glm::dvec3(10));
  });
  scene.items.add(
      Surface{.source = add_source(scene, ball.first_volume()), .colour = {0, 0, 0}, .opacity = 0.5});
  scene.background = {0, 0, 0};
  scene.samples = GENERATE(1, 4);
  Scene bare = scene;
  bare.renderings().clear();
  const double sheen = kernels::decode_srgb(middle_of(backend, bare).red);
  const double front = std::pow(0.9, 5);
  const double within = std::pow(0.9, 10);
  const double red = (1 - front) + front * 0.5 * (1 - within) + front * within * 0.25 * (1 - front);
  CHECK(kernels::decode_srgb(middle_of(backend, scene).red) == Approx(red).margin(0.006 + sheen));
  scene.surfaces().front().opacity = 1;
  CHECK(kernels::decode_srgb(middle_of(backend, scene).red) == Approx(1 - front).margin(0.006 + sheen));

  Pipeline pipeline(backend);
  CHECK(pipeline.pick(scene, {80, 60}).value().y == Approx(5).margin(0.1));
  scene.renderings().front().transfer.front().opacity = 0.9;
  CHECK(pipeline.pick(scene, {80, 60}).value().y == Approx(0).margin(0.5));
  CHECK_FALSE(pipeline.pick(scene, {0, 0}));
}

class RandomVolumes {
 public:
  explicit RandomVolumes(int seed) : random_(seed) {}

  Scene scene(VolumeMode mode, int count) {
    Scene scene{.width = 44, .height = 36, .samples = 1};
    for (int index = 0; index < count; ++index) {
      VolumeRendering rendering{
          .source = add_source(scene, volume(mode)), .mode = mode, .light = VolumeLight::none};
      double value = between(20, 70);
      while (value < 200) {
        const auto code = [&] { return static_cast<uint8_t>(between(40, 255)); };
        const bool is_clear = rendering.transfer.empty() || between(0, 1) < 0.2;
        rendering.transfer.push_back({value,
                                      {code(), code(), code()},
                                      is_clear ? 0 : between(0, mode == VolumeMode::composite ? 0.5 : 1)});
        value += between(30, 70);
      }
      if (between(0, 1) < 0.3) rendering.crop = {{2, 3, 1}, {14, 99, 12}};
      scene.items.add(rendering);
    }
    scene.camera() = {.azimuth = between(0, 360), .elevation = between(-80, 80), .zoom = between(1, 1.8)};
    scene.camera().orthographic = between(0, 1) < 0.3;
    if (between(0, 1) < 0.4) scene.clip_plane = glm::dvec4(between(-1, 1), between(-1, 1), 1, -8);
    return scene;
  }

 private:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() % 10001) / 10000;
  }

  /// It holds a few blobs with values from 0 to 250, on a sheared grid.
  std::shared_ptr<const Volume> volume(VolumeMode mode) {
    constexpr auto types =
        std::to_array({ScalarType::u8, ScalarType::i16, ScalarType::f32, ScalarType::f64, ScalarType::i32});
    VolumeInfo info{.dims = {26, 19, 22}, .type = types[random_() % types.size()]};
    info.index_to_world = glm::scale(glm::dmat4(1), {between(0.8, 1), between(1, 1.5), between(0.8, 1.2)});
    info.index_to_world[2].x = between(-0.3, 0.3);
    if (info.type == ScalarType::i16) info.slope = -0.5;
    if (info.type == ScalarType::f64) info.intercept = -1e9;
    std::array<glm::dvec3, 4> centres{};
    for (glm::dvec3& centre : centres) centre = {between(4, 22), between(4, 15), between(4, 18)};
    const auto volume = std::make_shared<Volume>(info);
    std::byte* const bytes = volume->allocate_voxels();
    for (int index = 0; index < 26 * 19 * 22; ++index) {
      const glm::ivec3 voxel(index % 26, index / 26 % 19, index / 26 / 19);
      double value = 0;
      for (const glm::dvec3& centre : centres)
        value += 200 * std::exp(-std::pow(glm::distance(glm::dvec3(voxel), centre) / 4, 2));
      value = std::min(mode == VolumeMode::minimum ? std::max(250 - value, 0.0) : value, 250.0);
      if (info.type == ScalarType::f32 && voxel.z == 0) value = NAN;
      kernels::with_stored_type(info.type, [&]<class Stored>(Stored) {
        if constexpr (std::is_arithmetic_v<Stored>)
          reinterpret_cast<Stored*>(bytes)[index] =
              static_cast<Stored>((value - info.intercept) / info.slope);
      });
    }
    return volume;
  }

  std::mt19937 random_;
};

TEST_ON_BOTH_BACKENDS("Random volumes look as a naive marcher draws them, alone and overlapping", "[rays]") {
  const int seed = GENERATE(range(0, 18));
  const auto mode = static_cast<VolumeMode>(std::max(seed % 6 - 2, 0));
  const Scene scene = RandomVolumes(seed).scene(mode, seed % 6 == 2 ? 2 : 1);
  CAPTURE(seed, mode, scene.first_volume()->type);
  const Image image = Pipeline(backend).render(scene).download();
  CHECK(std::ranges::count(image.pixels, scene.background) < std::ssize(image.pixels) - 5);
  // Where a ray only grazes a corner, the naive marcher's own samples fall short of the extreme on the face.
  CHECK(testing::psnr(image, testing::march_naively(scene, mode == VolumeMode::composite ? 0.125 : 0.02)) >
        40);
}

TEST_ON_BOTH_BACKENDS("A lit field that is smooth enough for long steps looks as a naive marcher draws it",
                      "[rays]") {
  Scene scene = scene_of_field({120, 120, 120}, glm::dmat4(1), [](const glm::dvec3& voxel) {
    const glm::dvec3 waves = glm::sin(voxel * (std::numbers::pi / 119));
    return waves.x * waves.y * waves.z;
  });
  scene.width = scene.height = 24;
  const std::string mode = GENERATE("composite", "mip");
  apply_settings({{"level", {FieldValue()}},
                  {"volume-render", {mode}},
                  {"zoom", {2.0}},
                  {"transfer", {mode == "mip" ? "0.3:navy:0,1:gold:1" : "0.3:navy:0,1:gold:0.2"}}},
                 scene);
  CHECK(testing::psnr(Pipeline(backend).render(scene).download(), testing::march_naively(scene, 0.125)) > 40);
}

TEST_ON_BOTH_BACKENDS("Lit volumes have the CPU's bits, in bands too, and without room for their normals",
                      "[rays]") {
  const int seed = GENERATE(range(0, 8));
  Scene scene = RandomVolumes(seed).scene(VolumeMode::composite, 1 + seed % 3);
  CAPTURE(seed);
  scene.renderings().front().light = seed % 2 == 0 ? VolumeLight::gradient : VolumeLight::shadows;
  if (seed > 4) scene.items.add(Surface{.level = 150, .opacity = 0.6});
  if (seed == 5) scene.renderings().back().mode = VolumeMode::maximum;
  scene.samples = 4;
  const Image expected = Pipeline(kernels::make_cpu_backend(1)).render(scene).download();
  CHECK((Pipeline(backend).render(scene).download() == expected));
  CHECK((Pipeline(backend, 500).render(scene).download() == expected));
  if (seed != 0) return;
  backend->memory()->take_peak();
  Pipeline(backend).render(scene);
  // Only the normals are large enough to make up for this.
  backend->memory()->set_limit(backend->memory()->take_peak() - 2 * scene.first_volume()->voxels_per_frame());
  CHECK((Pipeline(backend).render(scene).download() == expected));
}

TEST_ON_BOTH_BACKENDS("Large voxels look as a naive marcher draws them, and the same in any bands",
                      "[rays]") {
  Scene scene = RandomVolumes(1).scene(GENERATE(VolumeMode::composite, VolumeMode::maximum), 1);
  scene.width = 61;
  scene.height = 47;
  scene.camera().orthographic = true;
  scene.camera().zoom = 5;
  const Image image = Pipeline(backend).render(scene).download();
  CHECK(std::ranges::count(image.pixels, scene.background) < std::ssize(image.pixels) - 100);
  CHECK(testing::psnr(image, testing::march_naively(scene, 0.125)) > 40);
  CHECK((Pipeline(kernels::make_cpu_backend(), size_t{3} * 61).render(scene).download() == image));
}

TEST_ON_BOTH_BACKENDS("A shadow darkens what lies beneath a roof, and a cut through noise is lit as one face",
                      "[rays]") {
  Scene scene = scene_of_field({41, 41, 41}, glm::dmat4(1), [](const glm::ivec3& voxel) {
    return voxel.y > 34 || (voxel.z > 22 && voxel.z < 27 && voxel.y > 10) ? 1 : 0;
  });
  scene = seen_from_front(scene, "0.4:white:0,0.6:white:0.9");
  const auto brightness_with = [&](VolumeLight light) {
    scene.renderings().front().light = light;
    return middle_of(backend, scene).green;
  };
  CHECK(brightness_with(VolumeLight::shadows) < brightness_with(VolumeLight::gradient) * 0.7);

  Scene noisy = seen_from_front(scene_of_field({21, 21, 21}, glm::dmat4(1),
                                               [](const glm::ivec3& voxel) {
                                                 return (voxel.x * 7 + voxel.y * 13 + voxel.z * 29) % 11;
                                               }),
                                "0:white:0.95");
  noisy.renderings().front().light = VolumeLight::gradient;
  noisy.clip_plane = glm::dvec4(0, 1, 0, -10);
  const Image image = Pipeline(backend).render(noisy).download();
  const auto row = std::span(image.pixels).subspan(image.pixels.size() / 2 - 15, 30);
  const auto [darkest, brightest] = std::ranges::minmax(row, {}, &Colour::green);
  CHECK(brightest.green - darkest.green <= 1);
}

}  // namespace
}  // namespace isolens
