#pragma once

#include "mesh/mesh.h"

namespace isolens {

/// Where two parts of a surface net touch along an edge, four faces share it. This gives one pair of them a
/// vertex of its own halfway along, so that each edge has two faces, even once vertices are welded by
/// position.
void split_pinched_edges(Mesh& mesh);

}  // namespace isolens
