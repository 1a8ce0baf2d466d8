#pragma once

#include <vector>

#include "mesh/measures.h"
#include "scene/scene.h"

namespace isolens {

/// The connected pieces of a surface, as a label map on its grid. The wall of a cavity belongs to the piece
/// around it. They are numbered from 1, by falling number of voxels.
struct PieceVoxels {
  Volume labels;
  std::vector<SurfaceSummary> meshes;
};

/// `mesh` is the surface's, with caps and edge ids. Taking the voxels from it, and not from the volume, keeps
/// them true to what is drawn however the surface was smoothed, cut and cleaned.
PieceVoxels find_piece_voxels(const Scene& scene, const Surface& surface, const Mesh& mesh);

}  // namespace isolens
