#include "render/surfaces/mesh_editor.h"

#include "render/voxels/prepared_voxels.h"

namespace isolens {

void MeshEditor::queue(kernels::DeviceMesh& mesh, bool with_edges, const MeshEdits& edits,
                       const VolumeInfo& volume, const kernels::DeviceMesh* uncut) {
  if (edits.has_rim) queue_rim(mesh, with_edges, edits.cuts.clip);
  if (edits.filters_before_cuts) {
    pieces_.queue_filter_like(mesh, *uncut, edits.cuts);
  } else if (edits.filter.hides_pieces()) {
    pieces_.queue_filter(mesh, with_edges, edits.filter, volume);
  }
}

void MeshEditor::queue_rim(kernels::DeviceMesh& mesh, bool with_edges, const kernels::LinearForm& plane) {
  const kernels::MeshSize bound = size_bound(mesh, with_edges);
  if (bound.faces == 0) return;
  const kernels::RimWork rim{mesh.output(with_edges), mesh.device_size.data(), plane,
                             anchors_.reserve(bound.vertices, kernels::spare_for(bound.vertices))};
  backend_.for_each(bound.vertices, {kernels::StartRim{rim}});
  backend_.for_each(bound.faces, {kernels::FindAnchors{rim}});
  backend_.for_each(bound.vertices, {kernels::SlideToPlane{rim}});
  pieces_.compactor().queue({.mesh = rim.mesh, .size = mesh.device_size.data()}, rim, bound);
}

}  // namespace isolens
