#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <limits>
#include <set>

#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "tests/kernels/meshes.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens::testing;
using Catch::Approx;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

Grid<float> one_bright_voxel(Int3 dims, Int3 bright) {
  return make_grid(dims, [&](Int3 voxel) { return voxel == bright ? 1 : 0; });
}

bool all_normals_are(const HostMesh& mesh, Float3 direction) {
  return !mesh.normals.empty() && std::ranges::all_of(mesh.normals, [&](const Float3& normal) {
    return dot(normal, normalised(direction)) > 0.999999F;
  });
}

}  // namespace

TEST_ON_BOTH_BACKENDS("One bright voxel gives an octahedron", "[cubes]") {
  const HostMesh mesh = extract(*backend, one_bright_voxel({3, 3, 3}, {1, 1, 1}).voxels(), {.level = 0.5});
  CHECK(mesh.positions.size() == 6);
  CHECK(mesh.faces.size() == 8);
  CHECK(mesh.volume() == Approx(1.0 / 6));
  for (size_t i = 0; i < mesh.positions.size(); ++i)
    CHECK(mesh.normals[i] == (mesh.positions[i] - Float3{1, 1, 1}) * 2.0F);
}

TEST_ON_BOTH_BACKENDS("The last cell of a volume has its triangle", "[cubes]") {
  for (const Int3 dims :
       {Int3{5, 4, 3}, Int3{31, 7, 15}, Int3{32, 8, 16}, Int3{33, 9, 17}, Int3{64, 17, 8}}) {
    const Int3 last = dims - Int3{1, 1, 1};
    const HostMesh mesh = extract(*backend, one_bright_voxel(dims, last).voxels(), {.level = 0.5});
    CHECK(mesh.faces.size() == 1);
    CHECK(mesh.highest() == convert<float>(last));
  }
}

TEST_ON_BOTH_BACKENDS("A block of ones is bounded half a voxel out", "[cubes]") {
  const auto block =
      make_grid({4, 4, 4}, [](Int3 voxel) { return smallest(voxel) >= 1 && largest(voxel) <= 2; });
  const HostMesh mesh = extract(*backend, block.voxels(), {.level = 0.5});
  CHECK(mesh.lowest() == Float3{0.5, 0.5, 0.5});
  CHECK(mesh.highest() == Float3{2.5, 2.5, 2.5});
}

TEST_ON_BOTH_BACKENDS("Blobs in lopsided volumes are closed, with distinct edge ids", "[cubes]") {
  for (const Int3 dims : {Int3{512, 512, 68}, Int3{3, 33, 1500}, Int3{1500, 3, 33}, Int3{33, 1500, 3}}) {
    const HostMesh mesh = extract(*backend, blob(dims).voxels(), {});
    CHECK(mesh.is_closed());
    CHECK(mesh.volume() > 0);
    std::set<int64_t> ids;
    for (const EdgeId& edge : mesh.edges) ids.insert(BrickGrid::of(dims).offset(edge.voxel) * 3 + edge.axis);
    CHECK(ids.size() == mesh.positions.size());
  }
}

TEST_ON_BOTH_BACKENDS("Noise gives a closed surface, with ties too", "[cubes]") {
  Random random(1);
  const auto ties = make_grid({41, 19, 12}, [&](Int3 /*voxel*/) { return random.between(-1, 1); });
  const auto checkers = make_grid({35, 11, 18}, [](Int3 voxel) { return (voxel.x + voxel.y + voxel.z) % 2; });
  for (const auto& [grid, level] :
       {std::pair(ties, 0.0), std::pair(noise({70, 21, 19}, 2), 0.5), std::pair(checkers, 0.5)}) {
    const HostMesh mesh = extract(*backend, padded(grid, -1).voxels(), {.level = level});
    CHECK(mesh.is_closed());
    CHECK(mesh.is_sound());
  }
}

TEST_ON_BOTH_BACKENDS("A bright diagonal stays joined", "[cubes]") {
  const auto diagonal =
      make_grid({4, 5, 3}, [](Int3 voxel) { return voxel == Int3{1, 1, 1} || voxel == Int3{2, 2, 1}; });
  const HostMesh mesh = extract(*backend, diagonal.voxels(), {.level = 0.5});
  // One sphere has V - F / 2 = 2; two would have 4.
  CHECK(mesh.positions.size() - mesh.faces.size() / 2 == 2);
}

TEST_ON_BOTH_BACKENDS("NaN counts as below, and an edge to a value that is not finite is halved", "[cubes]") {
  for (const auto& [centre, around] : {std::pair(infinity, 0.0F), std::pair(9.0F, not_a_number),
                                       std::pair(9.0F, -infinity), std::pair(infinity, not_a_number)}) {
    auto grid = make_grid({3, 4, 5}, [&](Int3 /*voxel*/) { return around; });
    grid[{1, 1, 1}] = centre;
    const HostMesh mesh = extract(*backend, grid.voxels(), {.level = 1});
    CHECK(mesh.volume() == Approx(1.0 / 6));
    CHECK(mesh.is_sound());
  }
  auto grid = noise({37, 12, 10}, 3);
  for (size_t i = 0; i < grid.values.size(); i += 7)
    grid.values[i] = std::array{not_a_number, infinity, -infinity, 3e38F, -3e38F}[i % 5];
  const HostMesh mesh = extract(*backend, padded(grid, 0).voxels(), {.level = 0.5});
  CHECK(mesh.is_closed());
  CHECK(mesh.is_sound());
}

TEST_ON_BOTH_BACKENDS("Scaling a volume and its level by a power of two changes nothing", "[cubes]") {
  auto grid = noise({36, 11, 14}, 4);
  const uint64_t unscaled = extract(*backend, grid.voxels(), {.level = 0.3}).hash();
  for (const float scale : {0x1p-60F, 0x1p100F}) {
    const auto scaled = make_grid(grid.dims, [&](Int3 voxel) { return grid[voxel] * scale; });
    CHECK(extract(*backend, scaled.voxels(), {.level = 0.3 * scale}).hash() == unscaled);
  }
}

TEST_ON_BOTH_BACKENDS("A constant volume, a level out of range and a single slice are empty", "[cubes]") {
  const auto constant = make_grid<uint8_t>({9, 5, 4}, [](Int3 /*voxel*/) { return 255; }, ScalarType::u8);
  for (const double level : {-1e300, 0.0, 255.0, 255.5, 1e300}) {
    CHECK(extract(*backend, constant.voxels(), {.level = level}).positions.empty());
    CHECK(extract(*backend, noise({9, 5, 4}, 5).voxels(), {.level = level}).positions.empty());
  }
  CHECK(extract(*backend, noise({40, 9, 1}, 6).voxels(), {.level = 0.5}).positions.empty());
}

TEST_ON_BOTH_BACKENDS("Winding and normals point outward, under a mirror and around low values too",
                      "[cubes]") {
  auto bright = blob({21, 14, 17});
  const auto dark = make_grid(bright.dims, [&](Int3 voxel) { return -bright[voxel]; });
  for (const double mirror : {1, -1}) {
    for (const Inside inside : {Inside::above, Inside::below}) {
      const HostMesh mesh = extract(*backend, (inside == Inside::above ? bright : dark).voxels(),
                                    {.inside = inside, .axes = {{mirror, 0, 0}}});
      CHECK(mesh.volume() * mirror > 1000);
      size_t inward = 0;
      for (size_t i = 0; i < mesh.positions.size(); ++i) {
        Float3 radial = mesh.positions[i] - Float3{10, 6.5, 8};
        radial.x *= static_cast<float>(mirror);
        inward += dot(mesh.normals[i], normalised(radial)) < 0.8F ? 1 : 0;
      }
      CHECK(inward == 0);
    }
  }
}

TEST_ON_BOTH_BACKENDS("Normals follow the spacing and the axes", "[cubes]") {
  const auto ramp = make_grid({7, 5, 6}, [](Int3 voxel) { return voxel.x + voxel.z; });
  CHECK(all_normals_are(extract(*backend, ramp.voxels(), {.level = 4.5, .axes = {.z = {0, 0, 4}}}),
                        {-4, 0, -1}));
  // World (x, y, z) is (k + j, i, j), so the value is x + y - z.
  CHECK(all_normals_are(
      extract(*backend, ramp.voxels(), {.level = 4.5, .axes = {{0, 1, 1}, {1, 0, 0}, {0, 1, 0}}}),
      {-1, -1, 1}));
  Voxels falling = ramp.voxels();
  falling.slope = -2;
  CHECK(all_normals_are(extract(*backend, falling, {.level = -9}), {1, 0, 1}));
}

TEST_ON_BOTH_BACKENDS("Caps close a surface at borders, crops and a clip plane", "[cubes]") {
  const auto full = make_grid({40, 18, 12}, [](Int3 /*voxel*/) { return 1; });
  CHECK(extract(*backend, full.voxels(), {.cap = true}).volume() == Approx(39 * 17 * 11));
  CHECK(extract(*backend, full.voxels(), {.level = 2, .inside = Inside::below, .cap = true}).volume() ==
        Approx(39 * 17 * 11));
  CHECK(extract(*backend, full.voxels(), {.crop = {{3, 2, 1}, {35, 9, 99}}, .cap = true}).volume() ==
        Approx(32 * 7 * 10));

  const LinearForm plane{{1, 0.5F, -0.25F}, -45.75F};
  const auto ball = blob({80, 61, 50});
  const HostMesh half =
      extract(*backend, ball.voxels(),
              {.clip = LinearForm{plane.slope, -dot(plane.slope, {39.5, 30, 24.5})}, .cap = true});
  CHECK(half.is_closed());
  CHECK(half.volume() == Approx(extract(*backend, ball.voxels(), {}).volume() / 2).epsilon(0.003));
  const HostMesh cut =
      extract(*backend, noise({60, 19, 13}, 7).voxels(), {.level = 0.4, .clip = plane, .cap = true});
  CHECK(cut.is_closed());
  CHECK(cut.is_sound());
  CHECK(std::ranges::all_of(cut.positions, [&](const Float3& position) { return plane(position) > -1e-4F; }));
}

TEST_ON_BOTH_BACKENDS("One mesh serves a series of levels, and many extractions share one wait", "[cubes]") {
  const auto grid = noise({45, 20, 11}, 8);
  const DeviceVolume volume(*backend, grid.voxels());
  DeviceMesh reused(backend->memory());
  for (const double level : {0.99, 0.5, 2.0, 0.8}) {
    backend->run([&] { backend->extract(volume, {.level = level}, reused); });
    const HostMesh fresh = extract(*backend, grid.voxels(), {.level = level});
    CHECK(hash_bytes(reused.positions.download(reused.size.vertices),
                     reused.faces.download(reused.size.faces)) == hash_bytes(fresh.positions, fresh.faces));
  }
  DeviceMesh first(backend->memory());
  backend->run([&] {
    backend->extract(volume, {.level = 0.8}, first);
    for (int i = 0; i < 300; ++i) backend->extract(volume, {.level = 0.8}, reused);
  });
  CHECK(first.size == reused.size);
}

TEST_ON_BOTH_BACKENDS("A blob beyond voxel 2^31 is in the right place", "[cubes][large]") {
  Grid<uint8_t> grid{{1400, 1300, 1200}, ScalarType::u8, std::vector<uint8_t>(size_t{1400} * 1300 * 1200)};
  grid[{1398, 1297, 1196}] = 200;
  const HostMesh mesh = extract(*backend, grid.voxels(), {.level = 100});
  CHECK(mesh.faces.size() == 8);
  CHECK(mesh.lowest() == Float3{1397.5, 1296.5, 1195.5});
  CHECK(mesh.highest() == Float3{1398.5, 1297.5, 1196.5});
}
