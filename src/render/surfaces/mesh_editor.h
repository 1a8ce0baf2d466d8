#pragma once

#include "render/surfaces/extraction_options.h"
#include "render/surfaces/piece_finder.h"

namespace isolens {

/// Applies MeshEdits on the back end. It keeps its scratch memory between calls.
class MeshEditor {
 public:
  explicit MeshEditor(kernels::Backend& backend) : backend_(backend) {}

  /// The mesh's extraction may still be queued, and its `size` is wrong until `read_size`. If the edits
  /// filter before the cuts, `uncut` is the surface with no cuts, already filtered, and both meshes have edge
  /// ids.
  void queue(kernels::DeviceMesh& mesh, bool with_edges, const MeshEdits& edits, const VolumeInfo& volume,
             const kernels::DeviceMesh* uncut);

  PieceFinder& pieces() { return pieces_; }

 private:
  void queue_rim(kernels::DeviceMesh& mesh, bool with_edges, const kernels::LinearForm& plane);

  kernels::Backend& backend_;
  PieceFinder pieces_{backend_};
  kernels::Buffer<kernels::SharedSum> anchors_{backend_.memory()};
};

}  // namespace isolens
