#include "mesh/structure_meshes.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "mesh/elements.h"
#include "mesh/round_shapes.h"
#include "mesh/world_box.h"
#include "volume/structure/structure.h"

namespace isolens {
namespace {

// Lengths are in ångströms.
constexpr int carbon = 6;
constexpr double tube_radius = 0.55;

/// Fewer sides keep a large model quick, and each of its atoms is small in the picture.
int sides_for(size_t shapes) {
  if (shapes <= 600) return 24;
  if (shapes <= 10'000) return 12;
  return shapes <= 60'000 ? 6 : 3;
}

std::vector<bool> shown_residues(const VolumeInfo& volume, const StructureLook& look) {
  const Structure& structure = *volume.structure;
  std::vector<bool> shown(structure.residues.size(), look.chosen.empty());
  const std::vector<glm::dvec3> centres = atoms_of_residues(volume, look.chosen);
  if (centres.empty()) return shown;
  const auto [low, high] = WorldBox::around(centres);
  for (const size_t residue : look.chosen) shown[residue] = true;
  for (size_t atom = 0; atom < volume.atoms.size(); ++atom) {
    const glm::dvec3& position = volume.atoms[atom].position;
    const uint32_t residue = structure.residue_of_atom[atom];
    if (shown[residue] || glm::distance(glm::clamp(position, low, high), position) >= look.reach) continue;
    shown[residue] = std::ranges::any_of(
        centres, [&](const glm::dvec3& centre) { return glm::distance(centre, position) < look.reach; });
  }
  return shown;
}

/// A B-spline passes near the atoms and not through them, which irons out the zigzag of a strand.
std::vector<glm::dvec3> smoothed(const std::vector<glm::dvec3>& trace, int steps) {
  const auto at = [&](ptrdiff_t place) {
    return trace[std::clamp<ptrdiff_t>(place, 0, std::ssize(trace) - 1)];
  };
  std::vector<glm::dvec3> points;
  for (ptrdiff_t place = 0; place + 1 < std::ssize(trace); ++place) {
    for (int step = 0; step < steps + (place + 2 == std::ssize(trace) ? 1 : 0); ++step) {
      const double t = 1.0 * step / steps;
      const double s = 1 - t;
      points.push_back((at(place - 1) * (s * s * s) + at(place) * (4 - 6 * t * t + 3 * t * t * t) +
                        at(place + 1) * (4 - 6 * s * s + 3 * s * s * s) + at(place + 2) * (t * t * t)) /
                       6.0);
    }
  }
  return points;
}

class StructureBuilder {
 public:
  StructureBuilder(const VolumeInfo& volume, const StructureLook& look, int group)
      : volume_(volume),
        structure_(*volume.structure),
        look_(look),
        group_(group),
        shown_(shown_residues(volume, look)),
        sides_(sides_for(count_shapes())),
        shapes_(volume.index_to_world, sides_) {}

  Mesh build() && {
    if (look_.style == ModelStyle::tube) add_tubes();
    std::vector<bool> is_bonded(volume_.atoms.size());
    if (look_.style != ModelStyle::balls) add_sticks(is_bonded);
    // The joints of the coarsest sticks are too small to see.
    const bool has_joints = sides_ > 3 || look_.style != ModelStyle::sticks;
    for (size_t atom = 0; atom < volume_.atoms.size(); ++atom) {
      if (is_drawn(atom) && group_of(atom) == group_ && (has_joints || !is_bonded[atom]))
        shapes_.add_ball(volume_.atoms[atom].position, ball_radius(atom, is_bonded[atom]));
    }
    return shapes_.take();
  }

 private:
  bool is_chosen(size_t atom) const {
    return std::ranges::binary_search(look_.chosen, structure_.residue_of_atom[atom]);
  }

  bool is_drawn(size_t atom) const {
    const uint32_t index = structure_.residue_of_atom[atom];
    const Residue& residue = structure_.residues[index];
    const bool is_ligand = residue.kind == Residue::Kind::ligand ||
                           (residue.kind == Residue::Kind::polymer && residue.trace_atom == Residue::no_atom);
    return shown_[index] && (look_.style != ModelStyle::tube || is_ligand || is_chosen(atom));
  }

  size_t count_shapes() const {
    size_t count = look_.style == ModelStyle::tube ? structure_.residues.size() : 0;
    for (size_t atom = 0; atom < volume_.atoms.size(); ++atom) count += is_drawn(atom) ? 1 : 0;
    return count;
  }

  int group_of(size_t atom) const {
    const int element = volume_.atoms[atom].atomic_number;
    if (element == carbon && is_chosen(atom)) return chosen_carbon_group;
    // Sticks keep the colours of their other elements, which tell the chemistry.
    const bool takes_chain = look_.by_chain && (element == carbon || look_.style == ModelStyle::balls);
    return takes_chain ? chain_group(structure_.residues[structure_.residue_of_atom[atom]].chain) : element;
  }

  /// The residues around the chosen ones are thinner, so that they stand back.
  double stick_radius(size_t atom) const {
    if (look_.style == ModelStyle::ball_and_stick) return 0.11;
    if (!look_.chosen.empty()) return is_chosen(atom) ? 0.18 : 0.09;
    return look_.style == ModelStyle::tube ? 0.3 : 0.2;
  }

  double ball_radius(size_t atom, bool is_bonded) const {
    const int element = volume_.atoms[atom].atomic_number;
    if (look_.style == ModelStyle::balls) return van_der_waals_radius(element);
    return look_.style == ModelStyle::ball_and_stick || !is_bonded ? 0.15 + 0.2 * covalent_radius(element)
                                                                   : stick_radius(atom);
  }

  void add_sticks(std::vector<bool>& is_bonded) {
    for (const auto& [first, second] : structure_.bonds) {
      if (!is_drawn(first) || !is_drawn(second)) continue;
      is_bonded[first] = is_bonded[second] = true;
      const glm::dvec3& from = volume_.atoms[first].position;
      const glm::dvec3& to = volume_.atoms[second].position;
      const bool has_first = group_of(first) == group_;
      const bool has_second = group_of(second) == group_;
      if (has_first || has_second)
        shapes_.add_stick(has_first ? from : (from + to) / 2.0, has_second ? to : (from + to) / 2.0,
                          std::min(stick_radius(first), stick_radius(second)));
    }
  }

  /// With residues chosen, the whole backbone is still drawn.
  void add_tubes() {
    // Neighbouring alpha carbons are 3.8 apart, and phosphorus atoms up to 7.5. Anything more is a gap.
    constexpr double widest_peptide = 4.6;
    constexpr double widest_nucleotide = 8.5;
    std::vector<glm::dvec3> trace;
    uint32_t chain = 0;
    const auto end_trace = [&] {
      if (trace.size() == 1) shapes_.add_ball(trace.front(), tube_radius);
      if (trace.size() > 1) shapes_.add_tube(smoothed(trace, std::clamp(sides_ / 2, 1, 8)), tube_radius);
      trace.clear();
    };
    for (const Residue& residue : structure_.residues) {
      if (residue.trace_atom == Residue::no_atom ||
          (look_.by_chain ? chain_group(residue.chain) : carbon) != group_)
        continue;
      const Atom& atom = volume_.atoms[residue.trace_atom];
      const double widest = atom.atomic_number == carbon ? widest_peptide : widest_nucleotide;
      if (!trace.empty() && (residue.chain != chain || glm::distance(trace.back(), atom.position) > widest))
        end_trace();
      chain = residue.chain;
      trace.push_back(atom.position);
    }
    end_trace();
  }

  const VolumeInfo& volume_;
  const Structure& structure_;
  const StructureLook& look_;
  int group_;
  std::vector<bool> shown_;
  int sides_;
  RoundShapes shapes_;
};

}  // namespace

std::vector<int> colour_groups(const Structure& structure, const StructureLook& look) {
  std::vector<int> groups = structure.elements;
  if (!look.chosen.empty()) groups.push_back(chosen_carbon_group);
  if (!std::ranges::binary_search(structure.elements, carbon)) groups.push_back(carbon);
  for (size_t chain = 0;
       look.by_chain && chain < std::min<size_t>(structure.chains.size(), chain_colour_count); ++chain)
    groups.push_back(chain_group(chain));
  return groups;
}

Mesh structure_mesh(const VolumeInfo& volume, const StructureLook& look, int group) {
  return StructureBuilder(volume, look, group).build();
}

std::vector<glm::dvec3> atoms_of_residues(const VolumeInfo& volume, const std::vector<size_t>& residues) {
  std::vector<glm::dvec3> positions;
  for (const size_t index : residues) {
    const Residue& residue = volume.structure->residues[index];
    for (uint32_t atom = 0; atom < residue.atom_count; ++atom)
      positions.push_back(volume.atoms[residue.first_atom + atom].position);
  }
  return positions;
}

}  // namespace isolens
