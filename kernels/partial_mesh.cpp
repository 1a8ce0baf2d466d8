#include "kernels/partial_mesh.h"

#include <utility>

namespace isolens::kernels {

MeshSize PartialMesh::first_guess(size_t bricks) {
  constexpr size_t faces_per_brick = 64;
  constexpr size_t fewest_faces = 4096;
  constexpr size_t most_faces = 1 << 19;
  const auto faces = static_cast<uint32_t>(clamped(bricks * faces_per_brick, fewest_faces, most_faces));
  return {faces / 4 * 3, faces};
}

void PartialMesh::reserve(MeshSize size, const SurfaceDraw& draw) {
  if (larger(size.vertices, size.faces) > DeviceMesh::max_count)
    throw OutOfMemory("more than 2^31 vertices or triangles may be seen at once", 0);
  // If memory runs out on the way, some arrays are gone.
  const MeshSize earlier = std::exchange(capacity_, {});
  size = {larger(size.vertices, earlier.vertices), larger(size.faces, earlier.faces)};
  mesh_.positions.reserve(size.vertices);
  mesh_.normals.reserve(size.vertices);
  mesh_.faces.reserve(size.faces);
  ranks_.reserve(larger(size.vertices, size.faces));
  if (draw.edits.has_rim) mesh_.edge_ids.reserve(size.vertices);
  if (draw.edits.needs_codes()) mesh_.codes.reserve(size.vertices);
  capacity_ = size;
}

void PartialMesh::trim() {
  capacity_ = {};
  mesh_.positions.clear();
  mesh_.normals.clear();
  mesh_.faces.clear();
  mesh_.edge_ids.clear();
  mesh_.codes.clear();
  ranks_.clear();
}

PartialOutput PartialMesh::output(const SurfaceDraw& draw) const {
  return {mesh_.output(draw.edits.has_rim), ranks_.data(), capacity_,
          draw.batch.primitive == Primitive::triangles};
}

Screen PartialMesh::screen(const SurfaceDraw& draw, const Viewport& viewport) const {
  Batch batch = draw.batch;
  batch.mesh = {mesh_.positions.data(), mesh_.normals.data(), mesh_.faces.data(), nullptr, capacity_};
  if (draw.edits.marks_caps) batch.vertex_codes = mesh_.codes.data();
  Screen screen = plan_screen(batch, viewport);
  screen.order.ranks = ranks_.data();
  return screen;
}

}  // namespace isolens::kernels
