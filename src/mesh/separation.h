// Many programs weld vertices by position. Marching cubes puts several vertices on one voxel where the level
// equals its value and where caps meet, and welding those opens or pinches a surface that is closed by index.
#pragma once

#include "mesh/mesh.h"

namespace isolens {

/// Moves apart the vertices that crowd around one voxel, by at most three times `gap` voxels along an axis.
/// Any two vertices then differ by at least `gap` along some axis. Faces stay as they are, and caps stay
/// flat. `gap` is a power of two, at most 1/8, that the positions can resolve. Needs Mesh::edges.
void separate_vertices(Mesh& mesh, float gap);

/// Keeps the same gap in a mesh whose vertices have left their edges. It rounds them to multiples of `gap`,
/// and lines up along x those that fall together.
void snap_apart(Mesh& mesh, float gap);

/// Moves each vertex that lies in the middle part of its edge inward along it, by `gap` voxels. Two labels
/// that share a wall then neither touch nor cross. Needs Mesh::edges.
void shrink_along_edges(Mesh& mesh, float gap);

/// Does the same for a mesh whose vertices have left their edges, by more than `snap_apart` moves them back.
void shrink_along_normals(Mesh& mesh, float gap);

}  // namespace isolens
