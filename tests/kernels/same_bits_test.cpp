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
constexpr std::array<Hashes, 32> committed{{{0xf07893979253f68b, 0x36c7a39c1f6b8e43, 0xfaa2e742825aec85},
                                            {0xd54350b311c6cfb4, 0x9034477c198f9c14, 0x88a6b35d9e811809},
                                            {0xbde4bc30247a2b4f, 0x20b2e65ff4a3a0d4, 0x363d5632e49a86dd},
                                            {0xf626b85c1a060c08, 0xbba2ba6b8ce3f1bb, 0xe9de4c9d4c7e49a9},
                                            {0x90ec00c148f4b6e0, 0x80bf1651c3f3f966, 0x1d65f77df63ac9b6},
                                            {0xdd96a3d478960b27, 0xf3febfbb9978fe40, 0x9f7f1d742a96f550},
                                            {0xd85dc13bdfdd26d0, 0x58151a7bf690d3dc, 0xb95c0f2b7681cce6},
                                            {0x28f453ccb9ba4336, 0x65794000897b86d8, 0x2069f90519a8d42e},
                                            {0x898a8278a907ccf7, 0xe1d7037b1e8fe56c, 0x14aef0011c6a95b3},
                                            {0xe589a0a713dd45cf, 0x250589f5d22260f1, 0x379c28d5fed01b8c},
                                            {0xfdce7348ba4297db, 0x664f7f77fef130f2, 0x80bd2159594df35b},
                                            {0xd92f7e83701de99a, 0x0f7b9588647fd8ae, 0x867a806a6003a299},
                                            {0xce2af3017e923deb, 0xc1719a333fa55338, 0xbe2f1738e780c659},
                                            {0x4e6cd5303eaed970, 0xf0ba490ce309c972, 0xf2e6c39e6b576334},
                                            {0xe0c2e0e7fa4b24f9, 0xd4eb7c609914780a, 0x5a5f03c00afd597b},
                                            {0xd5dae25ae2b3df98, 0x6db68aa9843a00d5, 0x726706d954d905b3},
                                            {0x8336a98581ab1abb, 0xeb6f4ea2e50b5fb0, 0x7f207d124d2cf890},
                                            {0x3ffeae2c10761dd5, 0x6c543e2f5faaa5af, 0xac1e709804423b9a},
                                            {0x9bd1f2a5e82b40d6, 0x82179c9707bbf75d, 0x2c9b259847be7d93},
                                            {0x134233c8f94e096f, 0xf1ce31aa402f6d29, 0x0f98de7fb4a222ec},
                                            {0x73897a5a5558cac2, 0x1e2fce1bf436b3d6, 0x65e2c1a6956d1238},
                                            {0x9b4ebc364239edb0, 0x4d8108b06e9e3ad9, 0xe03b6ad214e6efd5},
                                            {0x4c98f7e17d9c89a9, 0x84fd4178ede6d593, 0xb7f2b616bad6b96a},
                                            {0xf93c45aa1d03013f, 0xb5d38357ca3a2cc8, 0xb7b5b84e26c4d518},
                                            {0xf1bdb7f7fb77f7b3, 0x11245d661eac4301, 0xd01179d37bfc0b71},
                                            {0x861f84b2f807837d, 0x9197c67007e9b00a, 0xa68b3a3e4c57079b},
                                            {0xe9886e95def24d90, 0xc92f3dcf57dbddcc, 0x959fb586921dbc3d},
                                            {0x3529c582ee8ce61e, 0x50805fc003657f58, 0x62f7fe890e5b99d2},
                                            {0x5c898c328f43196f, 0x880c569cf6281352, 0xf4fd2581596cc50a},
                                            {0x21864ad9b5fd3a44, 0x895db349172d5d3b, 0x18ccec2b5656289b},
                                            {0xdcc71c531adb0a6c, 0x718f6a44b58b1ff4, 0xcaedde527ac35204},
                                            {0xdc8b9bf38a3aa480, 0x344cba3bb098a703, 0x26e23f27902c8f27}}};

void check_committed_hashes(Backend& backend) {
  for (uint32_t seed = 0; seed < committed.size(); ++seed) {
    CAPTURE(seed);
    const Hashes hashes = hash_scene(backend, seed, seed >= 20);
    CHECK(hashes.mesh == committed[seed].mesh);
    CHECK(hashes.fragments == committed[seed].fragments);
    CHECK(hashes.picture == committed[seed].picture);
  }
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
  // These hashes are those of a rasterizer that draws every primitive, in order.
  constexpr std::array<uint64_t, 8> expected{0xb7e5929c3d8c09e1, 0x05d691eb26d71c3b, 0x4fceaf579463fbaa,
                                             0xed3741c5a8602022, 0x9f607358e12df8c9, 0x5a876684bd882f39,
                                             0x8a75fc46c595bdb0, 0xa4aac609cfd901c1};
  for (int variant = 0; variant < 8; ++variant) {
    CAPTURE(variant);
    Batch batch{.primitive = variant >= 6 ? Primitive::points : Primitive::triangles,
                .projection = perspective(60, 2.5F, 0.1F),
                .blur_radius = variant == 4 || variant == 5 ? 1e-4F : 0,
                .clip_barycentric = variant == 5,
                .point_radius = 0.03F};
    batch.projection.x.offset = -80;
    batch.projection.y.offset = -70;
    // Every other is seen from behind, against the mesh's own order.
    if (variant % 2 == 1) batch.projection.z = batch.projection.w = {{0.1F, 0, -1}, 110};
    CHECK(drawing.rasterize(batch, {211, 157, {3, 5, 200, 150}, variant == 2 ? 3 : 1, variant < 3 ? 1 : 4})
              .hash() == expected.at(variant));
  }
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
