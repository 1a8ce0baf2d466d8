#include "io/formats/crystallography/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <gemmi/calculate.hpp>
#include <gemmi/mmcif.hpp>
#include <gemmi/pdb.hpp>
#include <gemmi/read_cif.hpp>
#include <gemmi/resinfo.hpp>
#include <glm/common.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <set>
#include <span>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/formats/crystallography/pdb_text.h"
#include "io/formats/crystallography/whole_file.h"
#include "io/open/first_views.h"
#include "mesh/bonds.h"
#include "volume/structure/structure.h"

namespace isolens {
namespace {

/// No molecule is a millimetre across.
constexpr double largest_coordinate = 1e7;

std::string model_text(Source& source) {
  source.skip_byte_order_mark();
  std::string text = read_whole_file(source);
  // gemmi would take such a file for one line, and so for one atom.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

Residue::Kind kind_of(const gemmi::Residue& residue) {
  // A few names of models of water are those of ligands too. No such model has more sites than this.
  constexpr size_t most_sites_of_water = 5;
  if (residue.is_water() || (is_water_name(residue.name) && residue.atoms.size() <= most_sites_of_water))
    return Residue::Kind::water;
  const gemmi::ResidueInfo& known = gemmi::find_tabulated_residue(residue.name);
  const bool is_monomer = known.is_amino_acid() || known.is_nucleic_acid();
  // gemmi takes all that follows a TER record for ligands, but some programs write one at each gap in a
  // chain.
  if (is_monomer && residue.het_flag == 'A') return Residue::Kind::polymer;
  const bool is_apart = residue.entity_type == gemmi::EntityType::NonPolymer ||
                        residue.entity_type == gemmi::EntityType::Branched;
  return residue.entity_type == gemmi::EntityType::Polymer ||
                 ((is_monomer || residue.het_flag == 'A') && !is_apart)
             ? Residue::Kind::polymer
             : Residue::Kind::ligand;
}

bool is_on_trace(const gemmi::Atom& atom) {
  return (atom.name == "CA" && atom.element == gemmi::El::C) || atom.name == "P";
}

class ModelBuilder {
 public:
  void add(const gemmi::Chain& chain) {
    for (auto first = chain.residues.begin(); first != chain.residues.end();) {
      const auto end = std::find_if(first, chain.residues.end(), [&](const gemmi::Residue& residue) {
        return residue.segment != first->segment;
      });
      add_part(chain.name, {first, end});
      first = end;
    }
  }

  Volume finish(const gemmi::UnitCell& cell) && {
    if (cell.is_crystal()) structure_.cell = {cell.a, cell.b, cell.c};
    if (volume_.atoms.empty()) throw BadData("it lists no atoms");
    structure_.bonds = find_bonds(volume_.atoms, conformers_);
    // A water is bonded only to its own hydrogens.
    std::erase_if(structure_.bonds, [&](const Bond& bond) {
      const uint32_t first = structure_.residue_of_atom[bond.first];
      const uint32_t second = structure_.residue_of_atom[bond.second];
      return first != second && std::max(structure_.residues[first].kind, structure_.residues[second].kind) ==
                                    Residue::Kind::water;
    });
    structure_.elements.assign(elements_.begin(), elements_.end());
    volume_.structure = std::make_shared<const Structure>(std::move(structure_));
    place_empty_grid();
    return std::move(volume_);
  }

 private:
  /// It is a residue's number and its insertion code.
  using Address = std::pair<int, char>;

  /// This is the latest chain of one name.
  struct NamedChain {
    uint32_t number = 0;
    int copies = 0;
    std::set<Address> addresses;
  };

  /// A part that repeats its chain's numbers is another molecule, such as the second half of a dimer.
  void add_part(const std::string& name, std::span<const gemmi::Residue> residues) {
    std::set<Address> addresses;
    for (const gemmi::Residue& residue : residues) {
      if (kind_of(residue) == Residue::Kind::polymer && std::ranges::any_of(residue.atoms, is_on_trace))
        addresses.emplace(residue.seqid.num.value, residue.seqid.icode);
    }
    NamedChain& chain = chains_[name];
    const auto is_taken = [&](const Address& address) { return chain.addresses.contains(address); };
    if (chain.copies == 0 || std::ranges::any_of(addresses, is_taken)) {
      chain = {static_cast<uint32_t>(structure_.chains.size()), chain.copies + 1};
      structure_.chains.push_back(printable(name) +
                                  (chain.copies > 1 ? fmt::format("#{}", chain.copies) : ""));
    }
    chain.addresses.merge(addresses);
    for (const gemmi::Residue& residue : residues) add(residue, chain.number);
  }

  void add(const gemmi::Residue& given, uint32_t chain) {
    const auto index = static_cast<uint32_t>(structure_.residues.size());
    Residue& residue = structure_.residues.emplace_back(
        Residue{printable(given.name), chain, given.seqid.num.has_value() ? given.seqid.num.value : 0,
                given.seqid.icode, kind_of(given), static_cast<uint32_t>(volume_.atoms.size()),
                static_cast<uint32_t>(given.atoms.size())});
    for (const gemmi::Atom& atom : given.atoms) {
      const glm::dvec3 position(atom.pos.x, atom.pos.y, atom.pos.z);
      if (!glm::all(glm::lessThan(glm::abs(position), glm::dvec3(largest_coordinate))))
        refuse("atom {} of {} has no usable position", in_quotes(atom.name), structure_.title_of(index));
      if (is_on_trace(atom) && residue.kind == Residue::Kind::polymer &&
          residue.trace_atom == Residue::no_atom)
        residue.trace_atom = static_cast<uint32_t>(volume_.atoms.size());
      volume_.atoms.push_back({atom.element.atomic_number(), position});
      elements_.insert(atom.element.atomic_number());
      conformers_.push_back(atom.altloc);
      structure_.residue_of_atom.push_back(index);
    }
  }

  void place_empty_grid() {
    // This leaves room for the largest ball.
    constexpr double margin = 2.5;
    glm::dvec3 low = volume_.atoms.front().position;
    glm::dvec3 high = low;
    for (const Atom& atom : volume_.atoms) {
      low = glm::min(low, atom.position);
      high = glm::max(high, atom.position);
    }
    volume_.dims = glm::ivec3(2);
    volume_.type = ScalarType::u8;
    std::fill_n(volume_.allocate_voxels(), volume_.bytes_per_frame(), std::byte{0});
    place_volume(volume_, glm::scale(glm::translate(glm::dmat4(1), low - margin), high - low + 2 * margin));
    volume_.units = "angstrom";
    volume_.quantity = Quantity::intensities;
    volume_.suggested_view = molecular_view;
    double radius = 0;
    for (const Atom& atom : volume_.atoms)
      radius = std::max(radius, glm::distance(atom.position, (low + high) / 2.0));
    volume_.suggested_zoom =
        std::max(std::floor(10 * glm::length(high - low + 2 * margin) / 2 / (radius + margin)) / 10, 1.0);
  }

  Volume volume_;
  Structure structure_;
  std::map<std::string, NamedChain> chains_;
  std::set<int> elements_;
  std::vector<char> conformers_;
};

Volume model_volume(const gemmi::Structure& structure, ReadRequest& request) {
  if (structure.models.empty()) throw BadData("it lists no atoms");
  Alternatives models;
  for (const gemmi::Model& model : structure.models)
    models.push_back(
        {std::to_string(models.size() + 1), fmt::format("{} atom(s)", gemmi::count_atom_sites(model))});
  std::vector<std::string> warnings;
  ModelBuilder builder;
  for (const gemmi::Chain& chain :
       structure.models[request.choose_or_warn("series", std::move(models), 0, "models", warnings)].chains)
    builder.add(chain);
  Volume volume = std::move(builder).finish(structure.cell);
  volume.warnings = std::move(warnings);
  return volume;
}

}  // namespace

bool is_pdb(std::string_view head) {
  const auto starts_line = [&](std::string_view record) {
    return head.starts_with(record) || head.find("\n" + std::string(record)) != std::string_view::npos;
  };
  return head.starts_with("HEADER    ") || starts_line("CRYST1 ") || starts_line("ATOM      1 ") ||
         starts_line("HETATM    1 ");
}

bool is_cif(std::string_view head) {
  return head.starts_with("data_") && head.find("\n_") != std::string_view::npos;
}

Volume read_pdb(Source& source, ReadRequest& request) {
  const StandardPdb pdb = standardise_pdb(model_text(source));
  const gemmi::Structure structure = through_gemmi([&] {
    return gemmi::read_pdb_from_memory(pdb.text.data(), pdb.text.size(), "line",
                                       {.split_chain_on_ter = pdb.repeats_chains});
  });
  return model_volume(structure, request);
}

Volume read_cif(Source& source, ReadRequest& request) {
  const std::string text = model_text(source);
  const auto has_atoms = [](const gemmi::cif::Block& block) { return block.has_tag("_atom_site.Cartn_x"); };
  ptrdiff_t blocks = 0;
  const gemmi::Structure structure = through_gemmi([&] {
    gemmi::cif::Document document = gemmi::read_cif_from_memory(text.data(), text.size(), "line");
    const auto block = std::ranges::find_if(document.blocks, has_atoms);
    blocks = std::ranges::count_if(document.blocks, has_atoms);
    if (block == document.blocks.end())
      throw std::runtime_error(
          "it has no _atom_site.Cartn_x, so it is no mmCIF model. For reflections, gemmi cif2mtz makes an "
          "MTZ file");
    // gemmi finds no atoms at all without one of these.
    for (const std::string column : {"id", "type_symbol", "label_alt_id", "label_asym_id"}) {
      if (!block->has_tag("_atom_site." + column))
        throw std::runtime_error("it lacks the column _atom_site." + column);
    }
    return gemmi::make_structure_from_block(*block);
  });
  Volume volume = model_volume(structure, request);
  if (blocks > 1)
    volume.warnings.push_back(
        fmt::format("it has {} data blocks with atoms, and only the first is read", blocks));
  return volume;
}

}  // namespace isolens
