// A volume's atoms as balls and sticks.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mesh/mesh.h"
#include "volume/volume.h"

namespace isolens {

struct Bond {
  size_t first, second;
};

/// Between atoms that are not much further apart than their covalent radii, in ångströms. Ghosts have none.
std::vector<Bond> find_bonds(std::span<const Atom> atoms);

/// A density and its potential list the same atoms, so the first volume that has any speaks for all. Null
/// when none has.
std::shared_ptr<const Volume> first_with_atoms(std::span<const std::shared_ptr<const Volume>> volumes);

/// The atomic numbers that the volume has, rising.
std::vector<int> elements_of(const Volume& volume);
Colour element_colour(int atomic_number);

/// One element's balls, and its halves of the sticks. `wraps` repeats the atoms on a cell's faces opposite.
Mesh element_mesh(const Volume& volume, int atomic_number, bool wraps);

}  // namespace isolens
