#pragma once

#include "export/labels/label_meshes.h"

namespace isolens {

struct ExportedMeshes {
  /// The pipeline gives the meshes of this scene's visible surfaces, which have the same places in
  /// `all.scene`.
  Scene rest;
  LabelMeshes all;
};

/// Does as `make_label_meshes`, at the finest voxels of any large volume. It also makes the meshes of those
/// surfaces whose slices are too large for the pipeline to take whole.
ExportedMeshes make_exported_meshes(Pipeline& pipeline, const Scene& scene, int smoothing_passes,
                                    bool with_edges, Progress& progress);

}  // namespace isolens
