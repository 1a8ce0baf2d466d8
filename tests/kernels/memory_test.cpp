// What working within a limit rests on: the accounts, recovery from a refusal, and slabs.
#include <algorithm>
#include <numeric>

#include "tests/kernels/drawing.h"
#include "tests/support/backends.h"

using namespace isolens::testing;

TEST_ON_BOTH_BACKENDS("Memory keeps its accounts and its limit", "[memory]") {
  const std::shared_ptr<Memory> memory = backend->memory();
  const size_t before = memory->used();
  memory->set_limit(before + 5000);
  {
    const Buffer<float> first(memory, 1000);
    CHECK(memory->used() == before + 4000);
    CHECK(memory->available() == 1000);
    size_t refused = 0;
    try {
      const Buffer<float> second(memory, 251);
    } catch (const OutOfMemory& error) {
      refused = error.bytes();
    }
    CHECK(refused == 1004);
  }
  CHECK(memory->take_peak() == before + 4000);
  CHECK(memory->take_peak() == before);
}

TEST_ON_BOTH_BACKENDS("A back end works on after any refusal, and trims to what it started with",
                      "[memory]") {
  const Grid<float> grid = noise({70, 21, 18}, 1);
  const Batch batch{.projection = {.x = {{0.03F, 0, 0}, -1}, .y = {{0, 0.1F, 0}, -1}}};
  const auto draw = [&] {
    const HostMesh mesh = extract(*backend, grid.voxels(), {.level = 0.5});
    return Drawing(*backend, mesh).rasterize(batch, Viewport::whole(90, 70, 1, 3)).hash();
  };
  const size_t before = backend->memory()->used();
  const uint64_t expected = draw();
  const size_t needed = backend->memory()->take_peak() - before;
  for (size_t share = 1; share < 16; ++share) {
    backend->trim();
    CHECK(backend->memory()->used() == before);
    backend->memory()->set_limit(before + needed * share / 16);
    CHECK_THROWS_AS(draw(), OutOfMemory);
    backend->memory()->set_limit(0);
    CHECK(draw() == expected);
  }
}

TEST_ON_BOTH_BACKENDS("A run within a run does not hide that the outer one's mesh has overflowed",
                      "[memory]") {
  const Grid<float> grid = noise({45, 20, 11}, 8);
  const DeviceVolume volume(*backend, grid.voxels());
  DeviceMesh outer(backend->memory());
  DeviceMesh inner(backend->memory());
  backend->run([&] {
    backend->extract(volume, {.level = 0.5}, outer);
    backend->run([&] { backend->extract(volume, {.level = 0.5}, inner); });
  });
  CHECK(inner.size.faces > 0);
  CHECK(outer.size == inner.size);
}

TEST_ON_BOTH_BACKENDS("A mesh that could not grow is left empty", "[memory]") {
  const Grid<float> grid = noise({45, 20, 11}, 8);
  const DeviceVolume volume(*backend, grid.voxels());
  // This grows the back end's scratch memory, so that only the mesh is refused.
  extract(*backend, volume, {.level = 0.5});
  DeviceMesh mesh(backend->memory());
  const auto extract_at = [&](double level) {
    backend->run([&] { backend->extract(volume, {.level = level}, mesh); });
  };
  extract_at(0.99);
  CHECK(mesh.size.faces > 0);
  backend->memory()->set_limit(backend->memory()->used());
  CHECK_THROWS_AS(extract_at(0.5), OutOfMemory);
  CHECK(mesh.size == MeshSize{});
  CHECK(mesh.device_size.download(1).front() == MeshSize{});
}

TEST_ON_BOTH_BACKENDS("An array large enough to be uploaded in pieces arrives whole", "[memory]") {
  std::vector<uint32_t> values(13'000'003);
  std::iota(values.begin(), values.end(), 7);
  CHECK(std::ranges::equal(OnDevice(*backend, values).read(), values));
}

TEST_ON_BOTH_BACKENDS("A slab's vertices are those of the whole volume", "[memory]") {
  const Grid<float> grid = noise({9, 7, 40}, 2);
  SurfaceOptions options{.level = 0.5, .clip = LinearForm{{0.3F, 0.1F, 0.07F}, -3.1F}, .cap = true};
  const HostMesh whole = extract(*backend, grid.voxels(), options);
  options.first_slice = 24;
  const HostMesh slab = extract(
      *backend, {&grid.values[size_t{9} * 7 * options.first_slice], ScalarType::f32, {9, 7, 16}}, options);
  // From the slab's second layer of bricks on, neither sees the cut.
  const auto last_layers = [](const HostMesh& mesh, int first_z) {
    const auto first = std::ranges::find_if(mesh.edges, [&](EdgeId edge) { return edge.voxel.z >= first_z; });
    return std::vector(mesh.positions.begin() + (first - mesh.edges.begin()), mesh.positions.end());
  };
  CHECK(last_layers(slab, 7).size() > 100);
  CHECK(last_layers(slab, 7) == last_layers(whole, 31));
}
