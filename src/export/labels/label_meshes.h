// Gives each label a surface and a mesh of its own, so that it is measured and saved as any surface is.
#pragma once

#include <map>

#include "render/pipeline.h"

namespace isolens {

struct LabelMeshes {
  struct Made {
    Mesh mesh;
    /// This leaves out the caps.
    double area = 0;
    bool is_smooth = false;
  };

  /// Its label maps have become surfaces, behind its own.
  Scene scene;
  /// These are by the surface's place in that scene. The pipeline has the meshes of all others.
  std::map<size_t, Made> made;
};

/// Smoothing each mesh by itself would make neighbours cross. So with `smoothing_passes`, labels that touch
/// are made in the smooth style instead, also those that are surfaces already.
LabelMeshes make_label_meshes(Pipeline& pipeline, const Scene& scene, int smoothing_passes, bool with_edges);

/// Gives the exact mesh of each shown label of the first map's first layer, with edge ids.
std::map<int64_t, Mesh> meshes_by_label(Pipeline& pipeline, const Scene& scene);

}  // namespace isolens
