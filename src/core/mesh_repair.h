#pragma once

#include "core/mesh.h"

namespace isolens {

/// Collapsing edges can pinch a surface. This cuts it apart at the pinches, by giving each fan of faces a
/// vertex of its own, so that no edge has more than two faces. It drops what has collapsed to two faces back
/// to back, and the vertices that no face uses. A closed mesh stays closed.
void separate_pinches(Mesh& mesh);

}  // namespace isolens
