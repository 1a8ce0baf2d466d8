// Marching cubes.
#pragma once

#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "kernels/surface_options.h"
#include "results.h"

namespace user {

using namespace isolens::kernels;

inline constexpr Int3 dims{14, 12, 10};
inline constexpr size_t voxel_count = size_t{14} * 12 * 10;

/// Whole numbers from 0 to 100, which every type holds. They fall away from a point, with a ripple.
inline std::vector<float> ball() {
  std::vector<float> values;
  for (int i = 0; i < static_cast<int>(voxel_count); ++i) {
    const Int3 offset = Int3{i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y} - Int3{6, 6, 4};
    values.push_back(
        std::fmax(convert<float>(offset).x - static_cast<float>(2 * dot(offset, offset) + i % 3) + 95, 0));
  }
  return values;
}

inline void record_mesh(const std::string& name, Backend& backend, const DeviceVolume& volume,
                        const SurfaceOptions& options, Results& results) {
  DeviceMesh mesh(backend.memory());
  backend.run([&] { backend.extract(volume, options, mesh); });
  results.exact(name + ".vertices", mesh.size.vertices);
  results.bits(name + ".positions", mesh.positions, mesh.size.vertices);
  results.bits(name + ".normals", mesh.normals, mesh.size.vertices);
  results.bits(name + ".faces", mesh.faces, mesh.size.faces);
  if (options.edge_ids) results.bits(name + ".edge_ids", mesh.edge_ids, mesh.size.vertices);
}

template <class Stored>
void use_type(const std::string& name, ScalarType type, Backend& backend, Results& results) {
  std::vector<Stored> stored;
  for (const float value : ball()) {
    if constexpr (std::is_same_v<Stored, Half>) {
      stored.push_back(to_half(value));
    } else {
      stored.push_back(static_cast<Stored>(value));
    }
  }
  const DeviceVolume volume(backend, {stored.data(), type, dims, 0.5, -10});
  results.exact(name + ".size", size_of(type));
  record_mesh(name, backend, volume, {.level = 17.2}, results);
}

inline void use_options(Backend& backend, Results& results) {
  std::vector<float> values = ball();
  values[(4 * dims.y + 6) * dims.x + 2] = NAN;
  const DeviceVolume volume(
      backend, {.data = values.data(), .type = ScalarType::f32, .dims = dims, .slope = 1, .intercept = 0});
  const SurfaceOptions named{.level = 50.5,
                             .inside = Inside::above,
                             .crop = CropBox{.first = {1, 0, 1}, .last = {12, 8, 9}},
                             .clip = LinearForm{.slope = {-1, 0, -0.5F}, .offset = 12},
                             .cap = true,
                             .drop_nan = true,
                             .axes = {.x = {-1, 0, 0}, .y = {0, 2, 0.5}, .z = {0, 0, 3}},
                             .edge_ids = true,
                             .first_slice = 2};
  const SurfaceOptions in_order{50.5, Inside::above, named.crop, named.clip, true, true, named.axes, true, 2};
  results.exact("options.order", named == in_order && named != SurfaceOptions{} && named.crop != CropBox{});
  record_mesh("options.all", backend, volume, named, results);
  // NaN counts as below the level, and so is inside here.
  record_mesh("options.below", backend, volume, {.level = 50.5, .inside = Inside::below}, results);
  record_mesh("options.label", backend, volume, {.level = 0, .inside = Inside::label}, results);
}

inline void use_own_storage(Backend& backend, Results& results) {
  const std::vector<float> values = ball();
  auto storage = std::make_unique<Buffer<std::byte>>(backend.memory());
  storage->upload(std::as_bytes(std::span(values)));
  const Voxels voxels{storage->data(), ScalarType::f32, dims};
  DeviceVolume volume(backend, voxels, std::move(storage));
  backend.measure_bricks(volume);
  const BrickGrid grid = volume.grid();
  const BrickRange* ranges = volume.ranges();
  results.exact("volume.voxels", volume.voxels().data == voxels.data && volume.voxels().dims == dims);
  results.exact("volume.bricks", grid.dims == dims && grid.count() > 0 && ranges != nullptr);
  results.exact("volume.bytes", volume.bytes() > voxel_count * sizeof(float));

  // The mesh is given too little room, so that the first attempt must ask for another.
  DeviceMesh mesh(backend.memory());
  mesh.reserve(1, 1, true);
  const SurfaceOptions options{.level = 50.5, .edge_ids = true};
  do {
    backend.extract(volume, options, mesh);
  } while (!backend.finish());
  const MeshOutput output = mesh.output(true);
  const MeshView view = mesh.view();
  const EdgeId edge = mesh.edge_ids.download(1).front();
  results.exact("mesh.faces", mesh.size.faces);
  results.exact("mesh.device_size", mesh.device_size.download(1).front() == mesh.size);
  results.exact("mesh.capacity", mesh.capacity(true).faces >= mesh.size.faces && view.capacity.vertices > 0);
  results.exact("mesh.view", view == mesh.view() && view.size == mesh.device_size.data() &&
                                 view.positions == output.positions && view.normals == output.normals &&
                                 view.faces == output.faces && output.edge_ids == mesh.edge_ids.data());
  results.exact("mesh.first_edge", dot(edge.voxel, Int3{10, 1000, 100000}) + edge.axis);
}

inline void use_extraction(Backend& backend, Results& results) {
  use_type<uint8_t>("u8", ScalarType::u8, backend, results);
  use_type<int8_t>("i8", ScalarType::i8, backend, results);
  use_type<uint16_t>("u16", ScalarType::u16, backend, results);
  use_type<int16_t>("i16", ScalarType::i16, backend, results);
  use_type<uint32_t>("u32", ScalarType::u32, backend, results);
  use_type<int32_t>("i32", ScalarType::i32, backend, results);
  use_type<Half>("f16", ScalarType::f16, backend, results);
  use_type<float>("f32", ScalarType::f32, backend, results);
  use_type<double>("f64", ScalarType::f64, backend, results);
  use_options(backend, results);
  use_own_storage(backend, results);
}

}  // namespace user
