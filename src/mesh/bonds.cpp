#include "mesh/bonds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "base/chunks.h"
#include "mesh/elements.h"

namespace isolens {
namespace {

/// Two atoms are bonded up to this multiple of the sum of their covalent radii, which allows for stretched
/// bonds.
constexpr double bond_tolerance = 1.2;
/// Atoms that are closer than this are one site listed twice.
constexpr double shortest_bond = 0.3;
/// No atom has this many bonds. The limit bounds the output for a file whose atoms lie in a heap.
constexpr size_t most_bonds = 16;
/// This bounds the work on such a file.
constexpr ptrdiff_t most_candidates = 2000;

/// The atoms in the order of x, within columns that run along x and are as wide as the longest bond.
class AtomColumns {
 public:
  struct Entry {
    std::array<double, 2> column;
    /// This is the atom's place among all of them by x.
    size_t rank;

    auto operator<=>(const Entry&) const = default;
  };

  AtomColumns(std::span<const Atom> atoms, std::span<const size_t> by_x, double width) : width_(width) {
    for (size_t rank = 0; rank < by_x.size(); ++rank)
      entries_.push_back({column_of(atoms[by_x[rank]].position), rank});
    std::ranges::sort(entries_);
  }

  /// Calls `visit` with the later ranks of each column around the position, until it returns false.
  template <class Visit>
  void for_each_later(const glm::dvec3& position, size_t rank, Visit visit) const {
    const auto [y, z] = column_of(position);
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const std::array column{y + (neighbour % 3 - 1), z + std::floor(neighbour / 3.0) - 1};
      const auto first = std::ranges::upper_bound(entries_, Entry{column, rank});
      auto entry = first;
      while (entry != entries_.end() && entry->column == column && entry - first < most_candidates &&
             visit(entry->rank))
        ++entry;
    }
  }

 private:
  std::array<double, 2> column_of(const glm::dvec3& position) const {
    return {std::floor(position.y / width_), std::floor(position.z / width_)};
  }

  double width_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Bond> find_bonds(std::span<const Atom> atoms, std::span<const char> conformers) {
  constexpr size_t atoms_per_chunk = 1 << 14;
  std::vector<size_t> by_x(atoms.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  std::ranges::stable_sort(by_x, {}, [&](size_t atom) { return atoms[atom].position.x; });
  std::vector<double> reaches;
  double longest = shortest_bond;
  for (const Atom& atom : atoms) {
    reaches.push_back(atom.atomic_number > 0 ? bond_tolerance * covalent_radius(atom.atomic_number)
                                             : -HUGE_VAL);
    longest = std::max(longest, 2 * reaches.back());
  }
  const AtomColumns columns(atoms, by_x, longest);
  const auto are_rivals = [&](size_t one, size_t other) {
    return !conformers.empty() && conformers[one] != 0 && conformers[other] != 0 &&
           conformers[one] != conformers[other];
  };
  const auto chunks = map_chunks(atoms.size(), atoms_per_chunk, [&](size_t first, size_t end) {
    std::vector<Bond> bonds;
    std::vector<size_t> partners;
    for (size_t rank = first; rank < end; ++rank) {
      const size_t atom = by_x[rank];
      partners.clear();
      columns.for_each_later(atoms[atom].position, rank, [&](size_t later) {
        const size_t other = by_x[later];
        const glm::dvec3 apart = atoms[other].position - atoms[atom].position;
        const double length = glm::length(apart);
        if (length >= shortest_bond && length <= reaches[atom] + reaches[other] && !are_rivals(atom, other))
          partners.push_back(later);
        return apart.x <= longest;
      });
      std::ranges::sort(partners);
      partners.erase(std::ranges::unique(partners).begin(), partners.end());
      partners.resize(std::min(partners.size(), most_bonds));
      for (const size_t later : partners) bonds.push_back({atom, by_x[later]});
    }
    return bonds;
  });
  std::vector<Bond> all;
  for (const std::vector<Bond>& bonds : chunks) all.insert(all.end(), bonds.begin(), bonds.end());
  return all;
}

}  // namespace isolens
