#include "volume/structure/structure.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <set>
#include <stdexcept>
#include <tuple>

#include "base/lower_case.h"

namespace isolens {
namespace {

struct NumberRange {
  int first = 0;
  int last = 0;
  /// A range takes every code.
  std::optional<char> insertion_code;

  bool holds(const Residue& residue) const {
    return residue.number >= first && residue.number <= last &&
           residue.insertion_code == insertion_code.value_or(residue.insertion_code);
  }
};

std::optional<NumberRange> parse_numbers(std::string_view text) {
  NumberRange range;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), range.first);
  if (error != std::errc()) return std::nullopt;
  range.last = range.first;
  if (end - rest <= 1) {
    range.insertion_code = rest == end ? ' ' : *rest;
    return range;
  }
  const auto second = std::from_chars(rest + 1, end, range.last);
  return *rest == '-' && second.ec == std::errc() && second.ptr == end ? std::optional(range) : std::nullopt;
}

std::vector<size_t> residues_of_entry(const Structure& structure, std::string_view entry) {
  const size_t colon = entry.find(':');
  const std::string_view chain = colon == std::string_view::npos ? "" : entry.substr(0, colon);
  const std::string_view rest = entry.substr(colon + 1);
  const std::optional<NumberRange> numbers = parse_numbers(rest);
  const std::string name = lower_case(rest);
  std::vector<size_t> by_number;
  std::vector<size_t> by_name;
  for (size_t index = 0; index < structure.residues.size(); ++index) {
    const Residue& residue = structure.residues[index];
    if (colon != std::string_view::npos && structure.chains[residue.chain] != chain) continue;
    // A number with no chain means the first chain that has it.
    if (numbers && numbers->holds(residue) &&
        (by_number.empty() || structure.residues[by_number.front()].chain == residue.chain))
      by_number.push_back(index);
    if (by_name.empty() && residue.name.size() == name.size() && lower_case(residue.name) == name)
      by_name = {index};
  }
  // Some ligands have names such as 017.
  return by_name.empty() ? by_number : by_name;
}

/// Finds a residue that is written as Phe31, A:Phe31 or PHEA:31, which is its title less the space.
std::vector<size_t> residue_by_name_and_number(const Structure& structure, std::string_view entry) {
  for (size_t index = 0; index < structure.residues.size(); ++index) {
    const std::string& name = structure.residues[index].name;
    const std::string address = structure.address_of(index);
    const std::string chain = address.substr(0, address.find(':') + 1);
    // The case of a chain's name matters, and that of a residue's does not.
    const size_t start = entry.starts_with(chain) ? chain.size() : 0;
    if (lower_case(entry.substr(start, name.size())) != lower_case(name)) continue;
    const std::string_view rest = entry.substr(start + name.size());
    if (rest == address || rest == address.substr(chain.size())) return {index};
  }
  return {};
}

std::vector<size_t> residues_written_as(const Structure& structure, std::string_view entry) {
  const std::vector<size_t> found = residues_of_entry(structure, entry);
  return found.empty() ? residue_by_name_and_number(structure, entry) : found;
}

std::string complaint_about(const Structure& structure, std::string_view entry) {
  std::string complaint = fmt::format("the model has no residue '{}'", entry);
  if (structure.residues.empty()) return complaint;
  const Residue& first = structure.residues.front();
  return fmt::format("{}; its first can be written as {} or {}{}", complaint, structure.address_of(0),
                     first.name, first.number);
}

}  // namespace

std::string Structure::address_of(size_t residue) const {
  const Residue& own = residues[residue];
  return fmt::format("{}:{}{}", chains[own.chain], own.number,
                     own.insertion_code == ' ' ? "" : std::string(1, own.insertion_code));
}

std::string Structure::title_of(size_t residue) const {
  return residues[residue].name + " " + address_of(residue);
}

size_t Structure::count_residues() const {
  std::set<std::tuple<uint32_t, int, char>> distinct;
  for (const Residue& residue : residues)
    distinct.emplace(residue.chain, residue.number, residue.insertion_code);
  return distinct.size();
}

std::vector<size_t> Structure::find_residues(std::string_view text) const {
  std::set<size_t> all;
  // In B:30,31 both are of chain B.
  std::string chain;
  for (const auto part : std::views::split(text, ',')) {
    std::string entry(part.begin(), part.end());
    std::erase(entry, ' ');
    const size_t colon = entry.find(':');
    std::vector<size_t> found;
    if (colon == std::string::npos && !chain.empty()) found = residues_written_as(*this, chain + entry);
    if (found.empty()) found = residues_written_as(*this, entry);
    if (found.empty()) throw std::invalid_argument(complaint_about(*this, entry));
    if (colon != std::string::npos) chain = chains[residues[found.front()].chain] + ":";
    all.insert(found.begin(), found.end());
  }
  return {all.begin(), all.end()};
}

}  // namespace isolens
