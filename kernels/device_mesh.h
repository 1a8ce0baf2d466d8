#pragma once

#include "kernels/buffer.h"
#include "kernels/shared/cubes/edge_vertex.h"

namespace isolens::kernels {

/// A welded mesh in a back end's memory: positions in voxel coordinates, unit normals in world space.
struct DeviceMesh {
  /// A mesh holds at most this many vertices, and as many faces.
  static constexpr uint64_t max_count = 0x7fffffff;

  Buffer<Float3> positions;
  Buffer<Float3> normals;
  Buffer<Face> faces;
  /// These are filled when SurfaceOptions::edge_ids is set.
  Buffer<EdgeId> edge_ids;
  /// The mesh of a label map has the code of each vertex's label. Any other has no room here.
  Buffer<uint32_t> codes;
  /// The size is known once Backend::finish has returned true.
  MeshSize size;
  /// Kernels read the size from here.
  Buffer<MeshSize> device_size;

  explicit DeviceMesh(const std::shared_ptr<Memory>& memory);

  /// Grows with room to spare, since the next level is likely to need a little more.
  /// Throws OutOfMemory past `max_count`.
  void reserve(uint64_t vertices, uint64_t face_count, bool with_edge_ids);
  MeshSize capacity(bool with_edge_ids) const;
  MeshOutput output(bool with_edge_ids) const;
  MeshView view() const;
};

}  // namespace isolens::kernels
