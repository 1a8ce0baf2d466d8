#include "tests/kernels/meshes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "tests/support/repeatable.h"

namespace isolens::testing {

Grid<float> blob(Int3 dims) {
  return make_grid(dims, [&](Int3 voxel) {
    const auto offset = [&](int axis) {
      return 2.0 * component(voxel, axis) / (component(dims, axis) - 1) - 1;
    };
    const Double3 point{offset(0), offset(1), offset(2)};
    return 0.9 - dot(point, point);
  });
}

Grid<float> noise(Int3 dims, uint32_t seed) {
  Random random(seed);
  return make_grid(dims, [&](Int3 /*voxel*/) { return random.uniform(0, 1); });
}

Grid<float> padded(Grid<float> grid, float value) {
  return make_grid(grid.dims, [&](Int3 voxel) {
    return smallest(voxel) == 0 || smallest(grid.dims - voxel) == 1 ? value : grid[voxel];
  });
}

uint64_t HostMesh::hash() const { return hash_bytes(positions, normals, faces, edges); }

double HostMesh::volume() const {
  const auto corner = [&](uint32_t vertex) {
    return convert<double>(positions.at(vertex) - positions.front());
  };
  double sum = 0;
  for (const Face& face : faces) sum += dot(corner(face.x), cross(corner(face.y), corner(face.z)));
  return sum / 6;
}

bool HostMesh::is_closed() const {
  std::vector<std::pair<uint32_t, uint32_t>> forward;
  std::vector<std::pair<uint32_t, uint32_t>> backward;
  for (const Face& face : faces) {
    for (int corner = 0; corner < 3; ++corner) {
      forward.emplace_back(component(face, corner), component(face, (corner + 1) % 3));
      backward.emplace_back(forward.back().second, forward.back().first);
    }
  }
  std::ranges::sort(forward);
  std::ranges::sort(backward);
  return !faces.empty() && forward == backward && std::ranges::adjacent_find(forward) == forward.end();
}

bool HostMesh::is_sound() const {
  return std::ranges::all_of(positions,
                             [](const Float3& position) { return is_finite(dot(position, position)); }) &&
         std::ranges::all_of(normals,
                             [](const Float3& normal) { return std::abs(dot(normal, normal) - 1) < 1e-5F; });
}

Float3 HostMesh::lowest() const {
  return std::accumulate(positions.begin(), positions.end(), positions.at(0),
                         [](const Float3& a, const Float3& b) {
                           return Float3{smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
                         });
}

Float3 HostMesh::highest() const {
  return std::accumulate(positions.begin(), positions.end(), positions.at(0),
                         [](const Float3& a, const Float3& b) {
                           return Float3{larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
                         });
}

HostMesh extract(Backend& backend, const Voxels& voxels, SurfaceOptions options) {
  return extract(backend, DeviceVolume(backend, voxels), options);
}

HostMesh extract(Backend& backend, const DeviceVolume& volume, SurfaceOptions options) {
  options.edge_ids = true;
  DeviceMesh mesh(backend.memory());
  backend.run([&] { backend.extract(volume, options, mesh); });
  const auto [vertices, faces] = mesh.size;
  return {mesh.positions.download(vertices), mesh.normals.download(vertices), mesh.faces.download(faces),
          mesh.edge_ids.download(vertices)};
}

}  // namespace isolens::testing
