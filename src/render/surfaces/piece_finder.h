#pragma once

#include "kernels/backend.h"
#include "kernels/device_mesh.h"
#include "kernels/shared/filters/blur.h"
#include "kernels/shared/filters/measure.h"
#include "kernels/shared/filters/move_vertices.h"
#include "mesh/measures.h"
#include "mesh/mesh.h"
#include "render/surfaces/compactor.h"
#include "scene/scene.h"

namespace isolens {

/// Finds a mesh's connected pieces on the back end, to filter or to count them. It keeps its scratch memory
/// between calls.
class PieceFinder {
 public:
  explicit PieceFinder(kernels::Backend& backend) : backend_(backend) {}

  /// Queues the removal of pieces from a mesh whose extraction may still be queued. Its `size` is wrong
  /// until `read_size`. It needs edge ids if the filter looks at nesting.
  void queue_filter(kernels::DeviceMesh& mesh, bool with_edges, const PieceFilter& filter,
                    const VolumeInfo& volume);
  /// The same, but it keeps the pieces that are parts of `chosen`, which is the uncut surface after its own
  /// filter. Both meshes have edge ids.
  void queue_filter_like(kernels::DeviceMesh& mesh, const kernels::DeviceMesh& chosen,
                         const kernels::CutPlanes& cuts);

  /// Measures a finished mesh, which `options` cut from `box`. A capped one must have edge ids.
  SurfaceSummary summarise(const kernels::DeviceMesh& mesh, const kernels::SurfaceOptions& options,
                           const kernels::VoxelBox& box, const kernels::Stretch& stretch);

  Compactor& compactor() { return compactor_; }

 private:
  kernels::PieceWork queue_joining(const kernels::DeviceMesh& mesh, bool with_edges, kernels::MeshSize bound);
  void queue_nesting(const kernels::PieceWork& work, kernels::MeshSize bound, bool fills,
                     const VolumeInfo& volume);

  kernels::Backend& backend_;
  kernels::Buffer<uint32_t> row_heads_{backend_.memory()}, next_in_row_{backend_.memory()};
  kernels::Buffer<uint32_t> roots_{backend_.memory()};
  kernels::Buffer<kernels::Piece> pieces_{backend_.memory()};
  kernels::Buffer<kernels::ChosenPieces> chosen_{backend_.memory()};
  kernels::Buffer<uint32_t> verdicts_{backend_.memory()};
  Compactor compactor_{backend_};
  kernels::Buffer<kernels::MeshSums> sums_{backend_.memory()};
};

/// Brings the mesh's `size` up to date. Call it once the filter has finished.
void read_size(kernels::DeviceMesh& mesh);

}  // namespace isolens
