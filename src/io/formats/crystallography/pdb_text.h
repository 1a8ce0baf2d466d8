// Simulation programs and old archives write PDB files that bend the format. gemmi reads those as the
// standard says, and so would lose atoms or give them the wrong elements.
#pragma once

#include <string>
#include <string_view>

namespace isolens {

struct StandardPdb {
  /// Each line keeps its number.
  std::string text;
  /// Two chains have the same name and residue numbers, and only a TER record lies between them.
  bool repeats_chains = false;
};

/// Throws BadData for a coordinate that is no number.
StandardPdb standardise_pdb(std::string_view text);

/// Knows the names that simulations give to water, as well as those of the PDB.
bool is_water_name(const std::string& residue);

}  // namespace isolens
