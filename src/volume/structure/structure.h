// What a PDB or mmCIF file says of its atoms, beyond their elements and positions.
#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isolens {

/// It joins two atoms, by their places in their list.
struct Bond {
  size_t first, second;
};

struct Residue {
  enum class Kind : uint8_t { polymer, ligand, water };
  static constexpr uint32_t no_atom = UINT32_MAX;

  std::string name;
  uint32_t chain = 0;
  int number = 0;
  char insertion_code = ' ';
  Kind kind = Kind::polymer;
  /// Its atoms follow one another.
  uint32_t first_atom = 0;
  uint32_t atom_count = 0;
  /// The backbone passes through this atom: the alpha carbon, or a nucleotide's phosphorus.
  uint32_t trace_atom = no_atom;
};

struct Structure {
  std::vector<std::string> chains;
  std::vector<Residue> residues;
  /// This has an entry for each atom.
  std::vector<uint32_t> residue_of_atom;
  std::vector<Bond> bonds;
  /// These are the atomic numbers that occur, in rising order.
  std::vector<int> elements;
  /// These are the edges of the unit cell, if the file gives one.
  std::optional<glm::dvec3> cell;

  /// Returns a text such as "A:170", which `find_residues` takes.
  std::string address_of(size_t residue) const;
  /// Returns a text such as "NAP A:170".
  std::string title_of(size_t residue) const;
  /// Counts a residue that is listed with alternative names once.
  size_t count_residues() const;

  /// Takes a list with commas between, of entries such as A:170, A:170B, A:10-20, 170, Phe31 or NAP. A name
  /// alone means its first residue, and an entry with no chain prefers that of the entry before. Throws
  /// std::invalid_argument, which names the entry that matches nothing.
  std::vector<size_t> find_residues(std::string_view text) const;
};

}  // namespace isolens
