#include "mesh/molecule.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>
#include <set>

#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

// Lengths are in ångströms.

/// Two atoms are bonded up to this multiple of the sum of their covalent radii, which allows for stretched
/// bonds.
constexpr double bond_tolerance = 1.2;
/// Atoms that are closer than this are one site listed twice.
constexpr double shortest_bond = 0.3;
/// No atom has this many bonds. The limit bounds the work on a file whose atoms lie in a heap.
constexpr int most_bonds = 16;

constexpr double stick_radius = 0.085;
/// A ball is wider than any stick, and grows with the covalent radius slowly enough to leave the bonds in
/// view.
constexpr double least_ball_radius = 0.13;
constexpr double ball_growth = 0.2;
/// With more atoms than this each is small in the picture, and needs fewer sides.
constexpr size_t most_fine_atoms = 500;
constexpr int fine_sides = 40;
constexpr int coarse_sides = 10;

std::vector<Atom> shown_atoms(const Volume& volume, bool wraps) {
  std::vector<Atom> atoms;
  std::ranges::copy_if(volume.atoms, std::back_inserter(atoms), [](const Atom& atom) {
    return std::isfinite(glm::dot(atom.position, atom.position));
  });
  if (!wraps || !volume.is_periodic) return atoms;
  // An atom within this share of the cell from a face lies on it. Files round their coordinates.
  constexpr double on_face = 1e-3;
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

/// Builds balls and sticks as surfaces of revolution, ring by ring.
class BallAndStickBuilder {
 public:
  BallAndStickBuilder(const Volume& volume, int sides)
      : to_index_(glm::inverse(volume.index_to_world)),
        sides_(sides),
        mesh_{.index_to_world = volume.index_to_world} {}

  void add_ball(const glm::dvec3& centre, double radius) {
    const int steps = sides_ / 2;
    for (int step = 0; step <= steps; ++step) {
      const auto latitude = kernels::sincos_degrees(180.0 * step / steps - 90);
      add_ring(centre, {0, 0, 1}, radius, latitude.cosine, latitude.sine, step > 0);
    }
  }

  void add_stick(const glm::dvec3& from, const glm::dvec3& to) {
    const glm::dvec3 axis = glm::normalize(to - from);
    add_ring(from, axis, stick_radius, 1, 0, false);
    add_ring(to, axis, stick_radius, 1, 0, true);
  }

  Mesh take() { return std::move(mesh_); }

 private:
  void add_ring(const glm::dvec3& centre, const glm::dvec3& axis, double radius, double outward, double along,
                bool joins_previous) {
    const glm::dvec3 u =
        glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
    const glm::dvec3 v = glm::cross(axis, u);
    const auto first = static_cast<uint32_t>(mesh_.positions.size());
    const auto sides = static_cast<uint32_t>(sides_);
    for (uint32_t side = 0; side < sides; ++side) {
      const auto turn = kernels::sincos_degrees(360.0 * side / sides);
      const glm::dvec3 normal = (u * turn.cosine + v * turn.sine) * outward + axis * along;
      const glm::vec3 position = to_index_ * glm::dvec4(centre + normal * radius, 1);
      mesh_.positions.push_back({position.x, position.y, position.z});
      mesh_.normals.push_back(kernels::convert<float>(kernels::Double3{normal.x, normal.y, normal.z}));
      if (!joins_previous) continue;
      const uint32_t own = first + side;
      const uint32_t next = first + (side + 1) % sides;
      mesh_.faces.push_back({own - sides, next - sides, next});
      mesh_.faces.push_back({own - sides, next, own});
    }
  }

  glm::dmat4 to_index_;
  int sides_;
  Mesh mesh_;
};

}  // namespace

std::vector<Bond> find_bonds(std::span<const Atom> atoms) {
  std::vector<size_t> by_x(atoms.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  std::ranges::stable_sort(by_x, {}, [&](size_t atom) { return atoms[atom].position.x; });
  std::vector<double> reaches;
  double longest = 0;
  for (const Atom& atom : atoms) {
    reaches.push_back(atom.atomic_number > 0 ? bond_tolerance * covalent_radius(atom.atomic_number)
                                             : -HUGE_VAL);
    longest = std::max(longest, 2 * reaches.back());
  }

  std::vector<Bond> bonds;
  for (auto first = by_x.begin(); first != by_x.end(); ++first) {
    int count = 0;
    for (auto second = first + 1; second != by_x.end() && count < most_bonds; ++second) {
      const glm::dvec3 apart = atoms[*second].position - atoms[*first].position;
      if (apart.x > longest) break;
      const double length = glm::length(apart);
      if (length < shortest_bond || length > reaches[*first] + reaches[*second]) continue;
      bonds.push_back({*first, *second});
      ++count;
    }
  }
  return bonds;
}

std::vector<int> elements_of(const Volume& volume) {
  std::set<int> elements;
  for (const Atom& atom : volume.atoms) elements.insert(atom.atomic_number);
  return {elements.begin(), elements.end()};
}

Mesh element_mesh(const Volume& volume, int atomic_number, bool wraps) {
  const std::vector<Atom> atoms = shown_atoms(volume, wraps);
  BallAndStickBuilder builder(volume, atoms.size() > most_fine_atoms ? coarse_sides : fine_sides);
  for (const Atom& atom : atoms) {
    if (atom.atomic_number == atomic_number)
      builder.add_ball(atom.position, least_ball_radius + ball_growth * covalent_radius(atomic_number));
  }
  for (const Bond& bond : find_bonds(atoms)) {
    const glm::dvec3 middle = (atoms[bond.first].position + atoms[bond.second].position) / 2.0;
    for (const size_t end : {bond.first, bond.second}) {
      if (atoms[end].atomic_number == atomic_number) builder.add_stick(atoms[end].position, middle);
    }
  }
  return builder.take();
}

}  // namespace isolens
