// A volume's atoms as balls and sticks.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mesh/elements.h"
#include "mesh/mesh.h"
#include "volume/volume.h"

namespace isolens {

struct Bond {
  size_t first, second;
};

/// Bonds atoms that are not much further apart than the sum of their covalent radii. Positions are in
/// ångströms. Ghost atoms get no bonds.
std::vector<Bond> find_bonds(std::span<const Atom> atoms);

/// Returns the atomic numbers of the volume's atoms, once each and in rising order.
std::vector<int> elements_of(const Volume& volume);

/// Builds one element's balls and its halves of the sticks. With `wraps`, the atoms of a periodic volume move
/// into the cell, and one on a face appears on the opposite face too.
Mesh element_mesh(const Volume& volume, int atomic_number, bool wraps);

}  // namespace isolens
