// A volume's atoms as balls and sticks.
#pragma once

#include <memory>

#include <vector>

#include "mesh/elements.h"
#include "mesh/mesh.h"
#include "volume/volume.h"

namespace isolens {

/// Returns the atomic numbers of the volume's atoms, once each and in rising order.
std::vector<int> elements_of(const Volume& volume);

/// Builds one element's balls and its halves of the sticks. With `wraps`, the atoms of a periodic volume move
/// into the cell, and one on a face appears on the opposite face too. With `bonds_across`, the bonds to
/// the atoms of the neighbouring cells are drawn too.
Mesh element_mesh(const Volume& volume, int atomic_number, bool wraps, bool bonds_across = false);

}  // namespace isolens
