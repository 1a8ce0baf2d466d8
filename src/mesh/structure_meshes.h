// An atomic model as sticks, balls or a backbone tube, with one mesh for each colour.
#pragma once

#include <vector>

#include "mesh/mesh.h"
#include "volume/volume_info.h"

namespace isolens {

enum class ModelStyle : uint8_t { automatic, sticks, ball_and_stick, balls, tube };

struct StructureLook {
  /// It is not automatic.
  ModelStyle style = ModelStyle::sticks;
  bool by_chain = false;
  /// With any of these residues chosen, only those that come within `reach` of them are drawn too.
  std::vector<size_t> chosen;
  double reach = 0;
};

/// The atoms of a group share a colour. A group is an atomic number, or one of these.
inline constexpr int chosen_carbon_group = -1;
inline constexpr int chain_colour_count = 10;
constexpr int chain_group(size_t chain) { return -2 - static_cast<int>(chain % chain_colour_count); }

/// Lists the groups that may have something to draw, without a look at each atom.
std::vector<int> colour_groups(const Structure& structure, const StructureLook& look);

/// The volume must have a structure.
Mesh structure_mesh(const VolumeInfo& volume, const StructureLook& look, int group);

std::vector<glm::dvec3> atoms_of_residues(const VolumeInfo& volume, const std::vector<size_t>& residues);

}  // namespace isolens
