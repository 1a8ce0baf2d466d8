#include "io/formats/crystallography/pdb_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <gemmi/elem.hpp>
#include <gemmi/resinfo.hpp>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// A field of a record. The first column is number 0.
struct Columns {
  size_t first, width;

  std::string_view in(std::string_view line) const {
    return line.substr(std::min(first, line.size()), width);
  }
  std::string word_in(std::string_view line) const { return std::string(trimmed(in(line))); }
};

constexpr Columns entry_of_header{62, 4};
constexpr Columns atom_name{12, 4};
/// Simulations let a residue's name run on into a fourth column.
constexpr Columns residue_name{17, 4};
constexpr Columns chain_and_number{21, 6};
constexpr Columns segment{72, 4};
constexpr Columns element{76, 2};

bool is_atom_record(std::string_view line) { return line.starts_with("ATOM ") || line.starts_with("HETATM"); }

/// gemmi reads a coordinate that is no number as zero, which would put an atom in the wrong place unnoticed.
void check_coordinates(std::string_view line, size_t number) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const Columns columns{30 + 8 * axis, 8};
    const std::string_view field = columns.in(line);
    const bool is_plain = field.find_first_not_of(" +-.0123456789") == std::string_view::npos &&
                          trimmed(field).find_first_of("+-", 1) == std::string_view::npos;
    if (field.size() < columns.width || !is_plain || !to_number<double>(trimmed(field))) {
      refuse("line {}: columns {} to {} must hold the atom's {}, but hold {}", number, columns.first + 1,
             columns.first + columns.width, "xyz"[axis], in_quotes(field));
    }
  }
}

/// Returns the element where the names leave no doubt of it, wherever in its columns the atom's name starts.
std::string element_by_names(const std::string& atom, const std::string& residue) {
  static const std::map<std::string, std::string> charmm_ions{{"LIT", "LI"}, {"SOD", "NA"}, {"POT", "K"},
                                                              {"CES", "CS"}, {"CAL", "CA"}, {"CLA", "CL"}};
  const size_t first_letter = atom.find_first_not_of("0123456789");
  if (first_letter == std::string::npos) return "";
  const gemmi::ResidueInfo& known = gemmi::find_tabulated_residue(residue);
  if (is_water_name(residue) || (known.is_standard() && !atom.starts_with("SE"))) return {atom[first_letter]};
  const auto without_charge = [](const std::string& name) {
    return name.substr(0, name.find_first_of("+-23"));
  };
  const std::string ion = without_charge(atom);
  if (ion != without_charge(residue)) return "";
  if (charmm_ions.contains(ion)) return charmm_ions.at(ion);
  return ion.size() <= element.width && gemmi::find_element(ion.c_str()) != gemmi::El::X ? ion : "";
}

void standardise_atom(std::string& line) {
  const std::string residue = residue_name.word_in(line);
  // gemmi would take the fourth letter for part of the chain's name.
  if (is_water_name(residue)) line[residue_name.first + residue_name.width - 1] = ' ';
  if (!element.word_in(line).empty()) return;
  const std::string symbol = element_by_names(atom_name.word_in(line), residue);
  if (symbol.empty()) return;
  line.resize(element.first, ' ');
  line += fmt::format("{:>2}", symbol);
}

}  // namespace

StandardPdb standardise_pdb(std::string_view text) {
  // Until 2005, each record of the archive ended with the entry's name and the line's number.
  const std::string_view header = text.substr(0, text.find('\n'));
  const bool has_numbered_lines = header.starts_with("HEADER") && !segment.word_in(header).empty() &&
                                  segment.in(header) == entry_of_header.in(header);
  StandardPdb standard;
  standard.text.reserve(text.size());
  std::unordered_map<std::string, size_t> run_of_residue;
  bool has_cell = false;
  size_t run = 0;
  size_t number = 0;
  for (const auto part : std::views::split(text, '\n')) {
    std::string line(part.begin(), part.end());
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    if (has_numbered_lines) line.resize(std::min(line.size(), segment.first));
    // Some programs end each frame with END, where gemmi would stop, or give all frames one number.
    if (trimmed(line) == "END" || line.starts_with("MODEL")) line = "ENDMDL";
    // Each frame may have a cell of its own, and gemmi would keep the last.
    if (line.starts_with("CRYST1") && std::exchange(has_cell, true)) line = "REMARK";
    if (line.starts_with("ENDMDL")) run_of_residue.clear();
    if (line.starts_with("TER")) ++run;
    if (is_atom_record(line)) {
      check_coordinates(line, number);
      standardise_atom(line);
    }
    if (line.starts_with("ATOM ")) {
      const std::string address = std::string(chain_and_number.in(line)) + segment.word_in(line);
      standard.repeats_chains |= run_of_residue.try_emplace(address, run).first->second != run;
    }
    standard.text.append(line).push_back('\n');
  }
  return standard;
}

bool is_water_name(const std::string& residue) {
  return gemmi::find_tabulated_residue(residue).is_water() ||
         is_one_of(residue, "SOL SPC SPCE T3P T4P TIP TIP3 TIP4 TIP5");
}

}  // namespace isolens
