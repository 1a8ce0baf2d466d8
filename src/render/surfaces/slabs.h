// Extracts a surface a few slices at a time, for when the volume or the mesh is too large for the back end.
#pragma once

#include <functional>

#include "kernels/backend.h"
#include "kernels/device_mesh.h"
#include "mesh/mesh.h"
#include "scene/scene.h"

namespace isolens {

using kernels::MeshCounts;

/// A run of a surface's vertices and faces, in their usual order and with their usual bits.
struct DeviceMeshPart {
  const kernels::DeviceMesh& mesh;
  /// These are the part's own. Its faces also use some later vertices, which the next part owns.
  kernels::IndexRange vertices, faces;
  /// The counts of all earlier parts.
  MeshCounts before;
  /// The mesh's edge ids count from this slice.
  int first_slice = 0;

  /// Takes the batch's mesh, range and ids from this part.
  kernels::Batch in(kernels::Batch batch) const;
};

/// A slab is a whole number of layers of bricks.
int brick_layers(int slices);

// The next two ignore Surface::pieces and Surface::visible.
/// Each part has edge ids, and lasts until `visit` returns. Returns the surface's counts.
MeshCounts for_each_slab(kernels::Backend& backend, const Scene& scene, size_t surface, int layers_per_slab,
                         const std::function<void(const DeviceMeshPart&)>& visit);

/// Welds the slabs on the host into the very mesh that one extraction gives.
Mesh gather_slabs(kernels::Backend& backend, const Scene& scene, size_t surface, int layers_per_slab,
                  bool with_edges);

/// Takes a mesh on the host through the back end in `runs` parts, which have no edge ids.
MeshCounts for_each_run(kernels::Backend& backend, const Mesh& mesh, size_t runs,
                        const std::function<void(const DeviceMeshPart&)>& visit);
void upload_mesh(std::span<const kernels::Float3> positions, std::span<const kernels::Float3> normals,
                 std::span<const kernels::Face> faces, kernels::DeviceMesh& mesh);

/// Returns enough bytes to extract and draw the densest of the thinnest slabs. It counts them on the CPU.
size_t least_slab_memory(const Scene& scene);

}  // namespace isolens
