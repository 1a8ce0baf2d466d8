#pragma once

#include <vector>

#include "base/progress.h"
#include "mesh/mesh.h"

namespace isolens {

/// Applies Taubin's smoothing. Each pass draws the vertices towards their neighbours and then pushes them
/// back, which removes ripples and hardly changes the volume. Pinned vertices and the boundary of an open
/// mesh stay in place.
void smooth_mesh(Mesh& mesh, int passes, std::vector<bool> is_pinned, const Progress& progress);

}  // namespace isolens
