// Reading a caller's own array: in place, through a gather, and again after it has changed.
#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <cstring>
#include <stdexcept>

#include "kernels/device_volume.h"
#include "tests/kernels/meshes.h"
#include "tests/support/backends.h"

using namespace isolens::testing;

namespace {

using Strides = Vec3<int64_t>;

constexpr Int3 dims{37, 11, 10};
constexpr SurfaceOptions options{.level = 50};

Grid<std::byte> noise_of(ScalarType type, uint32_t seed) {
  Grid<std::byte> grid{dims, type, {}};
  for (const float value : noise(dims, seed).values) {
    with_stored_type(type, [&]<class Stored>(Stored stored) {
      if constexpr (std::is_same_v<Stored, Half>) {
        stored = to_half(100 * value);
      } else {
        stored = static_cast<Stored>(100 * value);
      }
      const auto bytes = std::as_bytes(std::span(&stored, 1));
      grid.values.insert(grid.values.end(), bytes.begin(), bytes.end());
    });
  }
  return grid;
}

/// A caller's array in the back end's memory. Its block ends with its last voxel, so that a sanitizer sees
/// any read beyond it.
class CallersArray {
 public:
  CallersArray(Backend& backend, const Grid<std::byte>& grid, Strides strides, int64_t padding)
      : block_(backend.memory()), strides_(strides), origin_(padding), bytes_(padding + size_of(grid.type)) {
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t reach = component(strides, axis) * (component(dims, axis) - 1);
      origin_ -= std::min<int64_t>(reach, 0);
      bytes_ += std::abs(reach);
    }
    write(grid);
  }

  void write(const Grid<std::byte>& grid) {
    type_ = grid.type;
    std::vector<std::byte> bytes(bytes_, std::byte{0xff});
    const size_t size = size_of(type_);
    for (int index = 0; index < dims.x * dims.y * dims.z; ++index) {
      const Strides voxel{index % dims.x, index / dims.x % dims.y, index / dims.x / dims.y};
      std::memcpy(&bytes[origin_ + dot(voxel, strides_)], &grid.values[index * size], size);
    }
    block_.upload(bytes);
  }

  StridedVoxels view() const { return {{block_.data() + origin_, type_, dims}, strides_}; }

 private:
  Buffer<std::byte> block_;
  Strides strides_;
  int64_t origin_;
  size_t bytes_;
  ScalarType type_{};
};

ScalarType each_type() { return static_cast<ScalarType>(GENERATE(0, 1, 2, 3, 4, 5, 6, 7, 8)); }

Strides packed(ScalarType type) { return StridedVoxels::contiguous({nullptr, type, dims}).strides; }

void check_same_mesh(Backend& backend, const DeviceVolume& volume, const Grid<std::byte>& grid) {
  const HostMesh expected = extract(backend, grid.voxels(), options);
  CHECK(expected.faces.size() > 1000);
  CHECK(extract(backend, volume, options).hash() == expected.hash());
}

}  // namespace

TEST_ON_BOTH_BACKENDS("A contiguous array is read in place at any alignment of its type", "[borrowed]") {
  const ScalarType type = each_type();
  const Grid<std::byte> grid = noise_of(type, 1);
  for (const size_t skipped : {0, 1, 3}) {
    CAPTURE(type, skipped);
    const CallersArray array(*backend, grid, packed(type), static_cast<int64_t>(skipped * size_of(type)));
    const size_t before = backend->memory()->used();
    const DeviceVolume volume(*backend, array.view());
    CHECK(volume.voxels().data == array.view().voxels.data);
    CHECK(backend->memory()->used() - before == volume.grid().count() * sizeof(BrickRange));
    check_same_mesh(*backend, volume, grid);
  }
}

TEST_ON_BOTH_BACKENDS("An array with any strides gives the mesh of its packed copy", "[borrowed]") {
  const ScalarType type = each_type();
  const Grid<std::byte> grid = noise_of(type, 2);
  const auto [x, y, z] = packed(type);
  const struct {
    const char* name;
    Strides strides;
    int64_t padding;
  } layouts[]{{"z fastest", {x * dims.z * dims.y, x * dims.z, x}, 0},
              {"every axis reversed", {-x, -y, -z}, 0},
              {"one channel of three", {3 * x, -3 * y, 3 * z}, x},
              {"a field of packed records", {x + 1, (x + 1) * dims.x, (x + 1) * dims.x * dims.y}, 1},
              {"at an odd address", {x, y, z}, 1}};
  for (const auto& [name, strides, padding] : layouts) {
    CAPTURE(type, name);
    const CallersArray array(*backend, grid, strides, padding);
    std::vector<std::byte> downloaded(grid.values.size());
    download_voxels(*backend, array.view(), downloaded.data());
    CHECK(std::ranges::equal(downloaded, grid.values));
    check_same_mesh(*backend, DeviceVolume(*backend, array.view()), grid);
  }
}

TEST_ON_BOTH_BACKENDS("A refresh shows the values that the caller has changed", "[borrowed]") {
  for (const int64_t step : {1, -2}) {
    CAPTURE(step);
    const Grid<std::byte> changed = noise_of(ScalarType::i16, 3);
    const Grid<std::byte> zeros{dims, changed.type, std::vector<std::byte>(changed.values.size())};
    CallersArray array(*backend, zeros, packed(changed.type) * step, 0);
    DeviceVolume volume(*backend, array.view());
    CHECK(extract(*backend, volume, options).faces.empty());
    array.write(changed);
    volume.refresh(*backend);
    check_same_mesh(*backend, volume, changed);
  }
}

TEST_ON_BOTH_BACKENDS("A box that is larger than the staging memory downloads whole", "[borrowed]") {
  // With no stride along z, one small slice repeats.
  const Grid<float> slice = noise({301, 203, 1}, 4);
  Buffer<float> block(backend->memory());
  block.upload(slice.values);
  const StridedVoxels repeated({block.data(), ScalarType::f32, {301, 203, 200}}, {4, 4 * 301, 0});
  const Int3 size{290, 199, 150};
  const Grid<float> expected =
      make_grid(size, [&](Int3 voxel) { return slice.values[(voxel.y + 3) * 301 + voxel.x + 5]; });
  std::vector<float> downloaded(expected.values.size());
  backend->memory()->set_limit(backend->memory()->used() + (size_t{16} << 20));
  download_voxels(*backend, repeated.box({5, 3, 7}, size), downloaded.data());
  CHECK(std::ranges::equal(downloaded, expected.values));
  CHECK_THROWS_AS(repeated.box({12, 3, 7}, size), std::invalid_argument);
  CHECK_THROWS_AS(repeated.box({-1, 3, 7}, size), std::invalid_argument);
  CHECK_THROWS_AS(repeated.box({}, {1, 0, 1}), std::invalid_argument);
}

TEST_CASE("The GPU refuses to borrow host memory, and works on", "[borrowed][gpu]") {
  const BackendPointer backend = cuda_or_skip();
  const Grid<std::byte> grid = noise_of(ScalarType::f32, 5);
  CHECK_THROWS_AS(DeviceVolume(*backend, StridedVoxels::contiguous(grid.voxels())), std::invalid_argument);
  CHECK_FALSE(extract(*backend, grid.voxels(), options).faces.empty());
}

TEST_CASE("A borrowed array is read after the work in the caller's stream", "[borrowed][gpu]") {
  const BackendPointer caller = cuda_or_skip();
  const bool shares_stream = GENERATE(false, true);
  CAPTURE(shares_stream);
  const BackendPointer backend = shares_stream ? make_cuda_backend(caller->stream()) : make_cuda_backend();
  const Grid<std::byte> grid = noise_of(ScalarType::f32, 6);
  const CallersArray source(*caller, grid, packed(grid.type), 0);
  const Buffer<std::byte> target(caller->memory(), grid.values.size());
  const Buffer<std::byte> ballast(caller->memory(), size_t{256} << 20);
  caller->run([&] { caller->memory()->clear(target.data(), target.capacity()); });
  DeviceVolume volume(*backend, StridedVoxels::contiguous({target.data(), grid.type, dims}));
  // Loading a kernel can wait for every stream, so each is used once beforehand.
  caller->run([&] { gather_voxels(*caller, source.view(), ballast.data()); });
  CHECK(extract(*backend, volume, options).faces.empty());

  // The caller's write is queued behind much other work, so a refresh that did not wait would see zeros.
  for (int turn = 0; turn < 200; ++turn) caller->memory()->clear(ballast.data(), ballast.capacity());
  gather_voxels(*caller, source.view(), target.data());
  if (!shares_stream) backend->memory()->wait_for(caller->stream());
  volume.refresh(*backend);
  check_same_mesh(*backend, volume, grid);
}
