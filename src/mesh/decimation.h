#pragma once

#include "base/progress.h"
#include "mesh/mesh.h"

namespace isolens {

/// Merges vertices into their neighbours until about `wanted_faces` are left. Every piece, handle and hole
/// stays, so it stops short where fewer faces could not keep both those and the shape. The vertices that are
/// left have not moved. None may have more than 24 faces, and marching cubes gives none more than 20. Throws
/// Cancelled.
void decimate_mesh(Mesh& mesh, size_t wanted_faces, const Progress& progress);

}  // namespace isolens
