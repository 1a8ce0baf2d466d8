// One thread's share of marching cubes, compiled for each instruction set and chosen at run time.
#pragma once

#include <functional>

#include "kernels/shared/cubes/lone_brick.h"
#include "kernels/shared/cubes/vertex_index.h"

namespace isolens::kernels::cpu {

/// Finds the ranges of one line of bricks along x. Lines are numbered like bricks, y first.
void measure_brick_line(const Voxels& voxels, uint32_t line, BrickRange* ranges);

MeshSize count_brick(const Extraction& extraction, const BrickRange* ranges, uint32_t brick,
                     BrickSurface& surface);

/// Writes a vertex that the vectors left out. It is scalar code, so it is compiled only once.
template <class Stored>
ISOLENS_RARE void write_rare_vertex(const Extraction& extraction, const EdgeId& edge, const MeshOutput& mesh,
                                    uint32_t index) {
  write_vertex<Stored>(extraction, edge, mesh, index);
}

void write_brick(const Extraction& extraction, const CountedBricks& counted, uint32_t brick,
                 const MeshOutput& mesh);

/// Takes a brick's number of vertices, and returns the places of its first vertex and face.
using PlaceBrick = std::function<MeshSize(uint32_t vertices)>;

void write_lone_brick(const Extraction& extraction, const BrickSurface& surface, uint32_t brick,
                      const PartialOutput& output, const PlaceBrick& place);

}  // namespace isolens::kernels::cpu
