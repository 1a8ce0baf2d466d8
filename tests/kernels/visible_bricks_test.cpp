// Drawing the visible bricks must give the very fragments of the whole mesh. ISOLENS_STRESS_SCENES sets the
// number of random cases, and ISOLENS_STRESS_SEED their seed.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "kernels/device_mesh.h"
#include "kernels/surface_draw.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

namespace isolens::kernels {
namespace {

using testing::Random;

/// Whole numbers at a whole level put many vertices on voxels, and so many faces at equal depths.
enum class Texture : uint8_t { waves, noise, whole_numbers, waves_with_nan };

std::vector<float> make_values(Int3 dims, Texture texture, Random& random) {
  std::vector<float> values;
  values.reserve(static_cast<size_t>(dims.x) * dims.y * dims.z);
  const float rate = random.uniform(0.1F, 0.7F);
  for (int i = 0; i < dims.x * dims.y * dims.z; ++i) {
    const Float3 at = convert<float>(Int3{i % dims.x, i / dims.x % dims.y, i / (dims.x * dims.y)}) * rate;
    float value =
        std::sin(at.x) * std::cos(at.y) + std::sin(at.y) * std::cos(at.z) + std::sin(at.z) * std::cos(at.x);
    if (texture == Texture::noise) value = random.uniform(-1, 1);
    if (texture == Texture::whole_numbers) value = static_cast<float>(std::min(random.between(-1, 4), 0));
    if (texture == Texture::waves_with_nan && random.between(0, 50) == 0)
      value = std::numeric_limits<float>::quiet_NaN();
    values.push_back(value);
  }
  return values;
}

/// `zoom` is 1 where a volume of this size about fills the view.
Projection camera_at(const Float3& eye, const Float3& forward, float zoom, float size, bool is_perspective) {
  const Float3 right =
      normalised(cross(forward, std::abs(forward.z) > 0.9F ? Float3{0, 1, 0} : Float3{0, 0, 1}));
  const auto along = [&](const Float3& direction, float scale) {
    return LinearForm{direction * scale, -dot(direction, eye) * scale};
  };
  Projection projection{along(right, 2 * zoom / size), along(cross(forward, right), 2 * zoom / size),
                        along(forward, 1 / size)};
  if (is_perspective) {
    projection.w = projection.z;
    projection.near_plane = 0.002F;
    projection.perspective_correct = true;
  }
  return projection;
}

Projection random_camera(Int3 dims, Random& random) {
  const auto within = [&](int side) { return random.uniform(0, static_cast<float>(side)); };
  const Float3 forward =
      random.between(0, 2) == 0
          ? along(random.between(0, 2), random.coin() ? 1.0F : -1.0F)
          : normalised({random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
  const auto size = static_cast<float>(largest(dims));
  const float distance = random.between(0, 3) == 0 ? 0 : random.uniform(0.3F, 2) * size;
  const float zoom = std::exp2(random.between(0, 5) == 0 ? random.uniform(-5, 14) : random.uniform(-1, 2));
  return camera_at(Float3{within(dims.x), within(dims.y), within(dims.z)} - forward * distance, forward, zoom,
                   size, random.coin());
}

SurfaceOptions random_options(Int3 dims, Random& random) {
  SurfaceOptions options{.inside = random.coin() ? Inside::above : Inside::below,
                         .cap = random.coin(),
                         .drop_nan = random.coin()};
  options.nan_is_outside = random.coin();
  options.first_slice = random.between(0, 3) == 0 ? 16 : 0;
  if (random.between(0, 2) == 0)
    options.crop = {{random.between(0, 33), random.between(0, 9), 1},
                    {dims.x - random.between(0, 9), dims.y, random.between(1, dims.z)}};
  if (random.between(0, 2) == 0)
    options.clip = LinearForm{{random.uniform(-1, 1), -1, random.uniform(-1, 1)}, random.uniform(0, 50)};
  return options;
}

/// Nothing of use lies behind a sample's first infinite depth, so that is cleared.
std::vector<Fragment> used_fragments(const Buffer<Fragment>& buffer, const Viewport& viewport) {
  std::vector<Fragment> fragments = buffer.download(viewport.fragment_count());
  for (size_t i = 0; i < fragments.size(); ++i) {
    const bool is_behind =
        i >= viewport.sample_count() && !is_finite(fragments[i - viewport.sample_count()].depth);
    if (is_behind || !is_finite(fragments[i].depth)) fragments[i] = {std::numeric_limits<float>::infinity()};
  }
  return fragments;
}

struct Comparison {
  size_t differences = 0, hits = 0;
  BrickTally tally;
};

/// Draws a batch for each of the options, in both ways.
Comparison compare_paths(Backend& backend, const DeviceVolume& volume,
                         const std::vector<SurfaceOptions>& surfaces, const Batch& batch,
                         const Viewport& viewport) {
  Comparison result;
  DeviceMesh mesh(backend.memory());
  const Buffer<Fragment> of_meshes(backend.memory(), viewport.fragment_count());
  const Buffer<Fragment> of_bricks(backend.memory(), viewport.fragment_count());
  // The arrays are fetched whole, though drawing leaves some layers alone.
  for (Fragment* fragments : {of_meshes.data(), of_bricks.data()})
    backend.memory()->clear(fragments, viewport.fragment_count() * sizeof(Fragment));
  for (uint32_t index = 0; index < surfaces.size(); ++index) {
    backend.run([&] { backend.extract(volume, surfaces[index], mesh); });
    const MeshCounts counts = backend.count(volume, surfaces[index]);
    CHECK(counts.vertices == mesh.size.vertices);
    CHECK(counts.faces == mesh.size.faces);
    Batch whole = batch;
    whole.mesh = mesh.view();
    backend.run([&] { backend.draw(whole, index, viewport, of_meshes.data()); });
  }
  backend.run([&] {
    for (uint32_t index = 0; index < surfaces.size(); ++index)
      backend.draw_visible({volume, result.tally, surfaces[index], batch}, index, viewport, of_bricks.data());
  });
  const std::vector<Fragment> expected = used_fragments(of_meshes, viewport);
  const std::vector<Fragment> found = used_fragments(of_bricks, viewport);
  const auto members = [](const Fragment& fragment) {
    return std::tuple(bits_of(fragment.depth), fragment.normal, fragment.side, fragment.alpha);
  };
  for (size_t i = 0; i < expected.size(); ++i) {
    result.differences += members(expected[i]) != members(found[i]) ? 1 : 0;
    result.hits += is_finite(expected[i].depth) ? 1 : 0;
  }
  return result;
}

TEST_ON_BOTH_BACKENDS("The visible bricks give the fragments of the whole mesh", "[raster]") {
  const int count = testing::setting_or("ISOLENS_STRESS_SCENES", 150);
  Random random(testing::setting_or("ISOLENS_STRESS_SEED", 1));
  int with_hits = 0;
  for (int step = 0; step < count; ++step) {
    const Int3 dims{random.between(20, 100), random.between(2, 50), random.between(2, 50)};
    const auto texture = static_cast<Texture>(random.between(0, 3));
    const std::vector<float> values = make_values(dims, texture, random);
    const DeviceVolume volume(*backend, {values.data(), ScalarType::f32, dims});
    std::vector<SurfaceOptions> surfaces(random.between(1, 2));
    std::ranges::generate(surfaces, [&] { return random_options(dims, random); });
    Batch batch{.projection = random_camera(dims, random), .cull_backfaces = random.between(0, 5) == 0};
    if (random.between(0, 3) == 0) {
      batch.primitive = Primitive::points;
      batch.point_radius = random.uniform(0.005F, 0.1F);
      batch.point_lift = random.coin() ? 0.05F : 0;
    }
    Viewport viewport = Viewport::whole(random.between(1, 200), random.between(1, 150), random.coin() ? 1 : 4,
                                        random.coin() ? 1 : random.between(2, 5));
    if (random.between(0, 3) == 0) viewport.rect.top = random.between(0, viewport.height - 1);
    // Each case then starts with arrays that may be too small.
    if (random.coin()) backend->trim();
    CAPTURE(step, texture, batch.primitive, viewport.layers, viewport.samples);
    const Comparison comparison = compare_paths(*backend, volume, surfaces, batch, viewport);
    REQUIRE(comparison.differences == 0);
    with_hits += comparison.hits > 0 ? 1 : 0;
  }
  CHECK(with_hits > count / 2);
}

TEST_ON_BOTH_BACKENDS("Bricks that are hidden or out of view are not extracted", "[raster]") {
  const Int3 dims{120, 120, 120};
  Random random(1);
  const std::vector<float> values = make_values(dims, Texture::noise, random);
  const DeviceVolume volume(*backend, {values.data(), ScalarType::f32, dims});
  const auto share_extracted = [&](const Float3& forward, int layers) {
    const Batch batch{.projection = camera_at({60, -100, 60}, forward, 1, 120, true)};
    const Comparison comparison =
        compare_paths(*backend, volume, {{}}, batch, Viewport::whole(400, 400, 1, layers));
    CHECK(comparison.differences == 0);
    return static_cast<double>(comparison.tally.extracted) / static_cast<double>(comparison.tally.active);
  };
  CHECK(share_extracted({0, 1, 0}, 1) < 0.3);
  CHECK(share_extracted({0, 1, 0}, 4) < 0.5);
  CHECK(share_extracted({0, -1, 0}, 1) == 0);
}

TEST_ON_BOTH_BACKENDS("What goes by index is refused for visible bricks", "[raster]") {
  const std::vector<float> values(8);
  const DeviceVolume volume(*backend, {values.data(), ScalarType::f32, {2, 2, 2}});
  const Buffer<Fragment> fragments(backend->memory(), 1);
  BrickTally tally;
  for (const Batch& batch :
       {Batch{.range = {1, 2}}, Batch{.blur_radius = 1}, Batch{.inspection = Inspection::id}}) {
    CHECK_THROWS_AS(
        backend->draw_visible({volume, tally, {}, batch}, 0, Viewport::whole(1, 1), fragments.data()),
        std::invalid_argument);
  }
}

}  // namespace
}  // namespace isolens::kernels
