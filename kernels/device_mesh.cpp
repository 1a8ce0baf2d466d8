#include "kernels/device_mesh.h"

#include <algorithm>
#include <string>

#include "kernels/error.h"

namespace isolens::kernels {

DeviceMesh::DeviceMesh(const std::shared_ptr<Memory>& memory)
    : positions(memory),
      normals(memory),
      faces(memory),
      edge_ids(memory),
      codes(memory),
      device_size(memory) {
  device_size.upload({&size, 1});
}

void DeviceMesh::reserve(uint64_t vertices, uint64_t face_count, bool with_edge_ids) {
  if (std::max(vertices, face_count) > max_count) {
    throw OutOfMemory("the surface has " + std::to_string(vertices) + " vertices and " +
                          std::to_string(face_count) + " triangles, and the limit for each is " +
                          std::to_string(max_count),
                      vertices * 2 * sizeof(Float3) + face_count * sizeof(Face));
  }
  positions.reserve(vertices, spare_for(vertices));
  normals.reserve(vertices, spare_for(vertices));
  faces.reserve(face_count, spare_for(face_count));
  if (with_edge_ids) edge_ids.reserve(vertices, spare_for(vertices));
}

MeshSize DeviceMesh::capacity(bool with_edge_ids) const {
  const size_t vertices = std::min<size_t>(
      {positions.capacity(), normals.capacity(), with_edge_ids ? edge_ids.capacity() : max_count, max_count});
  return {static_cast<uint32_t>(vertices),
          static_cast<uint32_t>(std::min<size_t>(faces.capacity(), max_count))};
}

MeshOutput DeviceMesh::output(bool with_edge_ids) const {
  return {positions.data(), normals.data(), faces.data(), with_edge_ids ? edge_ids.data() : nullptr,
          codes.data()};
}

MeshView DeviceMesh::view() const {
  return {positions.data(), normals.data(), faces.data(), device_size.data(), capacity(false)};
}

}  // namespace isolens::kernels
