#include "mesh/molecule.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "mesh/bonds.h"
#include "mesh/round_shapes.h"

namespace isolens {
namespace {

// Lengths are in ångströms.

constexpr double stick_radius = 0.085;
/// A ball is wider than any stick, and grows with the covalent radius slowly enough to leave the bonds in
/// view.
constexpr double least_ball_radius = 0.13;
constexpr double ball_growth = 0.2;
/// With more atoms than this each is small in the picture, and needs fewer sides.
constexpr size_t most_fine_atoms = 500;
constexpr int fine_sides = 40;
constexpr int coarse_sides = 10;
/// An atom within this share of the cell from a face lies on it. Files round their coordinates.
constexpr double on_face = 1e-3;

std::vector<Atom> shown_atoms(const Volume& volume, bool wraps) {
  std::vector<Atom> atoms;
  std::ranges::copy_if(volume.atoms, std::back_inserter(atoms), [](const Atom& atom) {
    return std::isfinite(glm::dot(atom.position, atom.position));
  });
  if (!wraps || !volume.is_periodic) return atoms;
  const glm::dmat4 to_index = glm::inverse(volume.index_to_world);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 edge = glm::dvec3(volume.index_to_world[axis]) * static_cast<double>(volume.dims[axis]);
    for (size_t i = 0, count = atoms.size(); i < count; ++i) {
      const double share = (to_index * glm::dvec4(atoms[i].position, 1))[axis] / volume.dims[axis];
      const double cells = std::floor(share + on_face);
      atoms[i].position -= edge * cells;
      if (share - cells < on_face) atoms.push_back({atoms[i].atomic_number, atoms[i].position + edge});
    }
  }
  return atoms;
}

/// Returns the copies of the atoms that lie outside the cell, but within a bond's length of it.
std::vector<Atom> neighbouring_atoms(const Volume& volume, const std::vector<Atom>& atoms) {
  const glm::dmat4 cell = glm::scale(volume.index_to_world, glm::dvec3(volume.dims));
  const glm::dmat4 to_shares = glm::inverse(cell);
  const glm::dmat3 normals = glm::transpose(glm::dmat3(to_shares));
  const glm::dvec3 reach =
      longest_bond * glm::dvec3(glm::length(normals[0]), glm::length(normals[1]), glm::length(normals[2]));
  std::vector<Atom> neighbours;
  for (const Atom& atom : atoms) {
    const glm::dvec3 shares = to_shares * glm::dvec4(atom.position, 1);
    for (int other = 0; other < 27; ++other) {
      const glm::dvec3 step = glm::ivec3(other % 3, other / 3 % 3, other / 9) - 1;
      const glm::dvec3 beyond = glm::abs(shares + step - 0.5) - 0.5;
      if (step != glm::dvec3(0) && glm::any(glm::greaterThan(beyond, glm::dvec3(on_face))) &&
          glm::all(glm::lessThan(beyond, reach)))
        neighbours.push_back({atom.atomic_number, atom.position + glm::dmat3(cell) * step});
    }
  }
  return neighbours;
}

/// The first `shown` atoms are those of the cell. They keep their hydrogens beyond its faces, since a bond
/// that stops halfway to one looks like another molecule.
std::vector<bool> drawn_atoms(const std::vector<Atom>& atoms, size_t shown, const std::vector<Bond>& bonds) {
  std::vector<bool> is_drawn(shown, true);
  is_drawn.resize(atoms.size());
  for (const Bond& bond : bonds) {
    const size_t inner = std::min(bond.first, bond.second);
    const size_t outer = std::max(bond.first, bond.second);
    if (inner < shown && atoms[outer].atomic_number == 1) is_drawn[outer] = true;
  }
  return is_drawn;
}

}  // namespace

std::vector<int> elements_of(const Volume& volume) {
  std::set<int> elements;
  for (const Atom& atom : volume.atoms) elements.insert(atom.atomic_number);
  return {elements.begin(), elements.end()};
}

Mesh element_mesh(const Volume& volume, int atomic_number, bool wraps, bool bonds_across) {
  std::vector<Atom> atoms = shown_atoms(volume, wraps);
  RoundShapes builder(volume.index_to_world, atoms.size() > most_fine_atoms ? coarse_sides : fine_sides);
  const size_t shown = atoms.size();
  if (bonds_across && wraps && volume.is_periodic)
    std::ranges::copy(neighbouring_atoms(volume, atoms), std::back_inserter(atoms));
  const std::vector<Bond> bonds = find_bonds(atoms);
  const std::vector<bool> is_drawn = drawn_atoms(atoms, shown, bonds);
  for (size_t index = 0; index < atoms.size(); ++index) {
    if (is_drawn[index] && atoms[index].atomic_number == atomic_number)
      builder.add_ball(atoms[index].position,
                       least_ball_radius + ball_growth * covalent_radius(atomic_number));
  }
  for (const Bond& bond : bonds) {
    const glm::dvec3 middle = (atoms[bond.first].position + atoms[bond.second].position) / 2.0;
    for (const size_t end : {bond.first, bond.second}) {
      if (is_drawn[end] && atoms[end].atomic_number == atomic_number)
        builder.add_stick(atoms[end].position, middle, stick_radius);
    }
  }
  return builder.take();
}

}  // namespace isolens
