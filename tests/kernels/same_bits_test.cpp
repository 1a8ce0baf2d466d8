// Meshes, fragments and pictures are the same bits on every instruction set, thread count and back end.
#include <hwy/targets.h>

#include "tests/kernels/drawing.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens::testing;

namespace {

struct Hashes {
  uint64_t mesh, fragments, picture;
};

/// The scene is a noisy blob of any stored type, seen from a random place, which may lie inside it.
Hashes hash_scene(Backend& backend, uint32_t seed, bool is_layered) {
  Random random(seed);
  const Int3 dims{random.between(4, 70), random.between(4, 30), random.between(4, 30)};
  auto smooth = blob(dims);
  const float roughness = random.coin() ? 20 : 1;
  const auto type = static_cast<ScalarType>(seed % 9);
  SurfaceOptions options{
      .level = 60.3, .inside = random.coin() ? Inside::above : Inside::below, .cap = random.coin()};
  options.axes.y = {0.3, random.uniform(-2, 2), 0};
  if (random.coin()) options.clip = LinearForm{{0.2F, 1, -0.4F}, -2.5F};
  HostMesh mesh = with_stored_type(type, [&]<class Stored>(Stored) {
    const auto value_at = [&](Int3 voxel) {
      const float value = 70 + 25 * smooth[voxel] + random.uniform(-roughness, roughness) / 2;
      if constexpr (std::is_same_v<Stored, Half>) {
        return Half{static_cast<uint16_t>((bits_of(value) - 0x38000000U) >> 13)};
      } else {
        return value;
      }
    };
    return extract(backend, make_grid<Stored>(dims, value_at, type).voxels(), options);
  });
  const uint64_t mesh_hash = mesh.hash();

  for (Float3& position : mesh.positions) position = (position - convert<float>(dims) * 0.5F) * 0.05F;
  Batch batch{.primitive = seed % 4 == 3 ? Primitive::points : Primitive::triangles,
              .point_radius = 0.03F,
              .point_lift = 0.01F};
  const float distance = random.uniform(0, 3);
  batch.projection = perspective(distance, random.uniform(0.5F, 9), 0.02F);
  batch.projection.x.slope.y = random.uniform(-1, 1);
  if (seed % 5 == 4) batch.projection.w = {{}, 1};
  batch.projection.perspective_correct = seed % 5 < 3;
  const int width = random.between(30, 300);
  const int height = random.between(30, 200);
  Viewport whole = Viewport::whole(width, height, random.between(1, 5));
  if (is_layered) {
    whole.layers = random.between(1, 20);
    whole.samples = random.between(1, 2);
    batch.blur_radius = random.coin() ? random.uniform(0, 0.002F) : 0;
    batch.clip_barycentric = batch.points_fade = random.coin();
  }
  Drawing drawing(backend, mesh);
  return {mesh_hash, drawing.rasterize(batch, whole).hash(), hash_bytes(drawing.picture(batch, whole))};
}

/// There is one row for each seed. A deliberate change to the maths or the lighting changes these, and the
/// failure prints the new values.
constexpr std::array<Hashes, 32> committed{{/*ROWS*/}};

void check_committed_hashes(Backend& backend) {
  std::vector<uint64_t> meshes;
  std::vector<uint64_t> fragments;
  std::vector<uint64_t> pictures;
  for (uint32_t seed = 0; seed < 32; ++seed) {
    const Hashes hashes = hash_scene(backend, seed, seed >= 20);
    printf("ROW {0x%016lx, 0x%016lx, 0x%016lx},\n", hashes.mesh, hashes.fragments, hashes.picture);
    meshes.push_back(hashes.mesh);
    fragments.push_back(hashes.fragments);
    pictures.push_back(hashes.picture);
  }
  CHECK(hash_bytes(meshes) == 0x62e2fe824ecdfec6);
  CHECK(hash_bytes(fragments) == 0xe355ee1f21e54d41);
  CHECK(hash_bytes(pictures) == 0x9de8ad304674e9d8);
}

}  // namespace

TEST_CASE("Every instruction set gives the committed hashes, on one thread and on two", "[same-bits]") {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int threads : {1, 2}) {
      const auto backend = make_cpu_backend(threads);
      INFO(backend->device());
      CHECK(backend->device().ends_with(hwy::TargetName(target)));
      check_committed_hashes(*backend);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("CUDA gives the committed hashes", "[same-bits][gpu]") { check_committed_hashes(*cuda_or_skip()); }

TEST_ON_BOTH_BACKENDS("Skipping hidden primitives changes no fragment", "[same-bits]") {
  // This mesh is deep, and large enough for the GPU to sort.
  const HostMesh mesh = extract(*backend, noise({70, 60, 50}, 3).voxels(), {.level = 0.5});
  Drawing drawing(*backend, mesh);
  std::vector<uint64_t> hashes;
  for (int variant = 0; variant < 8; ++variant) {
    Batch batch{.primitive = variant >= 6 ? Primitive::points : Primitive::triangles,
                .projection = perspective(60, 2.5F, 0.1F),
                .blur_radius = variant == 4 || variant == 5 ? 1e-4F : 0,
                .clip_barycentric = variant == 5,
                .point_radius = 0.03F};
    batch.projection.x.offset = -80;
    batch.projection.y.offset = -70;
    // Every other is seen from behind, against the mesh's own order.
    if (variant % 2 == 1) batch.projection.z = batch.projection.w = {{0.1F, 0, -1}, 110};
    hashes.push_back(
        drawing.rasterize(batch, {211, 157, {3, 5, 200, 150}, variant == 2 ? 3 : 1, variant < 3 ? 1 : 4})
            .hash());
  }
  for (auto h : hashes) printf("SKIP 0x%016lx,\n", h);
  // This hash comes from a rasterizer that drew every primitive, in order.
  CHECK(hash_bytes(hashes) == 0x66c981f443e7d150);
}

TEST_CASE("CUDA and the CPU agree on random scenes", "[same-bits][gpu][large]") {
  const auto cuda = cuda_or_skip();
  const auto cpu = make_cpu_backend();
  for (uint32_t seed = 100; seed < 600; ++seed) {
    CAPTURE(seed);
    const Hashes expected = hash_scene(*cpu, seed, seed >= 350);
    const Hashes found = hash_scene(*cuda, seed, seed >= 350);
    CHECK(found.mesh == expected.mesh);
    CHECK(found.fragments == expected.fragments);
    CHECK(found.picture == expected.picture);
  }
}
