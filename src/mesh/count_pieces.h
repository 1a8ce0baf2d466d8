#pragma once

#include <cstdint>

#include "mesh/mesh.h"

namespace isolens {

/// How many groups the faces fall into, where faces that share a vertex are in one group.
uint64_t count_pieces(const Mesh& mesh);

}  // namespace isolens
