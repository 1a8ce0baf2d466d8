#pragma once

#include <span>
#include <vector>

#include "volume/structure/structure.h"
#include "volume/volume_info.h"

namespace isolens {

/// No bond is longer than this many ångströms.
inline constexpr double longest_bond = 6.3;

/// Bonds atoms that are not much further apart than the sum of their covalent radii. Positions are in
/// ångströms. Ghost atoms get no bonds. `conformers` is empty, or has each atom's alternative location, or 0
/// for none. Atoms of different ones are not bonded.
std::vector<Bond> find_bonds(std::span<const Atom> atoms, std::span<const char> conformers = {});

}  // namespace isolens
