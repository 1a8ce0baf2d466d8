#pragma once

#include <cstdint>

#include "mesh/mesh.h"

namespace isolens {

/// Counts the connected components. Faces that share a vertex are connected.
uint64_t count_pieces(const Mesh& mesh);

}  // namespace isolens
