// Fills in a crystal by its symmetry, and repeats a cell. Failures throw BadData.
#pragma once

#include "volume/volume.h"

namespace isolens {

/// Whether gemmi knows a space group of this CCP4 number.
bool is_known_space_group(int number);

/// Returns the whole cell. The volume must be periodic, or have a `crystal`.
Volume whole_cell(const Volume& volume, const Progress& progress);

/// Returns a part of the endless crystal of which `cell` is one cell. The box counts from the cell's first
/// voxel.
Volume box_of_crystal(const Volume& cell, const IndexBox& box, const Progress& progress);

/// Returns the voxels of the endless crystal that cover a box of the world.
IndexBox voxels_covering(const VolumeInfo& cell, const glm::dvec3& low, const glm::dvec3& high);

/// Repeats the voxels and the atoms.
Volume supercell_of(const Volume& cell, const glm::ivec3& repeats, const Progress& progress);

}  // namespace isolens
