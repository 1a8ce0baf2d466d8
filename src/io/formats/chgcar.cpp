#include "io/formats/chgcar.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <utility>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_reader.h"
#include "io/formats/header_limits.h"
#include "io/open/first_views.h"
#include "mesh/elements.h"

namespace isolens {
namespace {

/// Each atom may put this many bytes of augmentation data between one grid and the next.
constexpr uint64_t max_gap_per_atom = 1 << 16;
/// Even a cell with few atoms may have the text of this many more between its grids.
constexpr uint64_t spare_atoms = 16;
/// A file with no counts of atoms must not be taken for symbols to its end.
constexpr size_t max_species = 1000;
/// From a first guess within a factor of two, this many of Newton's steps reach a double's last bit.
constexpr int newton_steps = 12;

/// A potential's name may follow the symbol, as in "Fe_pv".
int atomic_number(std::string_view symbol) {
  return atomic_number_of(symbol.substr(0, symbol.find_first_of("_/.0123456789")));
}

/// Uses Newton's rule, since std::cbrt rounds differently from one library to the next.
double cube_root(double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  double root = std::ldexp(1.0, exponent / 3);
  for (int step = 0; step < newton_steps; ++step) root = (2 * root + value / (root * root)) / 3;
  return root;
}

struct Cell {
  /// Its columns are a, b and c, in angstroms.
  glm::dmat3 axes{1};
  /// Cartesian coordinates are multiplied by this.
  glm::dvec3 scale{1};
};

Cell read_cell(TextReader& text) {
  const Words scales = text.words(1, "the scale");
  const bool has_three = scales.size() >= 3 && to_number<double>(scales[1]);
  Cell cell{.scale = has_three ? text.vector(scales, 0) : glm::dvec3(text.real(scales[0]))};
  for (int axis = 0; axis < 3; ++axis) cell.axes[axis] = text.vector(text.words(3, "a lattice vector"), 0);
  if (!is_usable_placement(glm::dmat4(cell.axes))) text.reject("the lattice vectors do not span a volume");
  // A negative scale is the cell's volume.
  if (cell.scale.x < 0)
    cell.scale = glm::dvec3(cube_root(-cell.scale.x / std::abs(glm::determinant(cell.axes))));
  for (int axis = 0; axis < 3; ++axis) cell.axes[axis] *= cell.scale;
  return cell;
}

std::vector<Atom> read_ions(TextReader& text, const Cell& cell) {
  // VASP 4 gives no symbols, and long lists run over several lines.
  Words symbols;
  while (!to_number<double>(text.peek_word()) && symbols.size() < max_species) {
    std::ranges::move(text.words(1, "the numbers of atoms"), std::back_inserter(symbols));
  }
  std::vector<std::pair<int, int64_t>> species;
  int64_t total = 0;
  do {
    for (const std::string& word : text.words(1, "the numbers of atoms")) {
      const int number = species.size() < symbols.size() ? atomic_number(symbols[species.size()]) : 0;
      species.emplace_back(number, text.integer(word, 0, max_atoms - total));
      total += species.back().second;
    }
  } while (species.size() < symbols.size() && to_number<double>(text.peek_word()));

  const auto first_letter = [&] { return lower_case(text.words(1, "the kind of coordinates")[0])[0]; };
  char kind = first_letter();
  if (kind == 's') kind = first_letter();
  std::vector<Atom> atoms;
  for (const auto& [number, count] : species) {
    for (int64_t i = 0; i < count; ++i) {
      const glm::dvec3 position = text.vector(text.words(3, "an atom"), 0);
      atoms.push_back({number, kind == 'c' || kind == 'k' ? position * cell.scale : cell.axes * position});
    }
  }
  return atoms;
}

/// Spin densities follow the total, each after a line with the same three sizes.
bool find_next_grid(TextReader& text, const Source& source, const Words& sizes, size_t atoms) {
  const uint64_t limit = source.position() + max_gap_per_atom * (atoms + spare_atoms);
  for (Words words = text.words(); !words.empty(); words = text.words()) {
    if (words == sizes) return true;
    if (source.position() > limit) text.reject("far more text follows the grid than its atoms explain");
  }
  return false;
}

std::string lower_case_name(const std::filesystem::path& path) {
  return lower_case(path.filename().string());
}

/// Potentials and ELF are stored as they are, and densities times the cell's volume.
bool is_density(const std::filesystem::path& path) {
  const std::string name = lower_case_name(path);
  return name.find("locpot") == std::string::npos && name.find("elfcar") == std::string::npos;
}

}  // namespace

bool has_vasp_name(const std::filesystem::path& path) {
  const std::string name = lower_case_name(path);
  return is_one_of(name.substr(0, 6), "chgcar parchg aeccar locpot elfcar") ||
         is_one_of(name, "chg chg.gz chg.bz2");
}

bool is_chgcar(std::string_view head) {
  std::vector<std::string_view> lines =
      split_words(head.substr(std::min(head.size(), head.find('\n'))), "\n");
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  const auto names_coordinates = [](std::string_view line) {
    return is_one_of(lower_case(trimmed(line).substr(0, 4)), "dire cart sele");
  };
  return lines.size() > 6 && is_row_of_numbers(lines[0], 1, 3) &&
         std::all_of(&lines[1], &lines[4],
                     [](std::string_view line) { return is_row_of_numbers(line, 3, 3); }) &&
         std::ranges::any_of(lines, names_coordinates);
}

Volume read_chgcar(Source& source, ReadRequest& /*request*/) {
  TextReader text(source, "#!");
  text.line();
  const Cell cell = read_cell(text);
  Volume volume;
  volume.atoms = read_ions(text, cell);
  const Words sizes = text.words(3, "the size of a grid");
  StoredArray array{.element = float64_element};
  for (int axis = 0; axis < 3; ++axis) array.sizes.push_back(text.integer(sizes[axis], 0, max_header_number));
  const size_t size = checked_size(array);

  std::vector<std::unique_ptr<std::byte[]>> grids;
  do {
    require_memory(size * (grids.size() + 1));
    const double done = source.progress().fraction();
    grids.push_back(text.values(array.element, size / array.element.size, {done, (done + 1) / 2}));
    if (source.peek(1).empty()) text.check_values_end(volume.warnings);
    if (is_row_of_numbers(text.line().value_or(""), 1, SIZE_MAX))
      text.reject("more values follow those of the grid");
  } while (find_next_grid(text, source, sizes, volume.atoms.size()));

  array.sizes.push_back(grids.size());
  adopt_array(array, join_frames(std::move(grids), size), volume, source.progress());
  // Further grids hold the magnetisation, and not later times.
  set_channel_axis(array, 3, {}, volume);
  glm::dmat4 placement(cell.axes);
  for (int axis = 0; axis < 3; ++axis) placement[axis] /= volume.dims[axis];
  place_volume(volume, placement);
  if (is_density(source.path())) volume.slope = 1 / std::abs(glm::determinant(cell.axes));
  volume.units = "angstrom";
  volume.is_periodic = true;
  volume.suggested_view = molecular_view;
  return volume;
}

}  // namespace isolens
