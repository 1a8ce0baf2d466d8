#include "io/formats/cube.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_reader.h"
#include "io/formats/header_limits.h"
#include "io/open/arrays/open_array.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

constexpr double angstroms_per_bohr = 0.529177210903;
constexpr int max_title_lines = 16;
/// Only this much of a line of the header is looked at, since a title may be of any length.
constexpr size_t max_line_length = 1024;
/// Some programs add hundreds to an atomic number, to mark a pseudopotential.
constexpr int max_atomic_number = 999;
/// A file is recognised if its origin and axes are among this many lines.
constexpr int recognised_lines = 8;

bool is_count_and_vector(std::string_view line) {
  return is_row_of_numbers(line, 4, 5) &&
         to_number<int64_t>(split_words(line.substr(0, max_line_length)).front());
}

/// A title such as "OUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z" is only a comment, but ASE obeys it.
bool names_other_order(std::string_view title) {
  std::string letters = lower_case(title.substr(0, max_line_length));
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return letters.find("outerloop") != std::string::npos &&
         letters.find("outerloopxmiddleloopy") == std::string::npos;
}

/// Two lines of any text come first, even of numbers. People add more.
Words read_past_titles(TextReader& text, std::vector<std::string>& warnings) {
  for (int number = 1; number <= max_title_lines; ++number) {
    const std::optional<std::string> line = text.line();
    if (!line) throw BadData("the file is truncated: it ends before the number of atoms and the origin");
    if (number == 2 && names_other_order(*line))
      warnings.emplace_back(
          "its title names another order of loops, but the last axis is read as the fastest, as the format "
          "says");
    if (number <= 2 || !is_count_and_vector(*line)) continue;
    const std::vector<std::string_view> words =
        split_words(std::string_view(*line).substr(0, max_line_length));
    return {words.begin(), words.end()};
  }
  throw BadData("line 3 of a Gaussian cube file must give the number of atoms and the origin");
}

std::vector<Atom> read_atoms(TextReader& text, int64_t count, double scale) {
  std::vector<Atom> atoms;
  while (std::cmp_less(atoms.size(), count)) {
    // The charge, which comes second, is sometimes left out. A dummy atom's number is negative.
    const Words words = text.words(4, "an atom");
    atoms.push_back(
        {std::max(static_cast<int>(text.integer(words[0], -max_atomic_number, max_atomic_number)), 0),
         text.vector(words, words.size() > 4 ? 2 : 1) * scale});
  }
  return atoms;
}

/// Reads their count and their numbers, over as many lines as they need.
std::vector<std::string> read_orbital_names(TextReader& text) {
  Words words = text.words(1, "the list of orbitals");
  const auto count = static_cast<size_t>(text.integer(words[0], 1, max_volume_frames));
  words.erase(words.begin());
  std::vector<std::string> names;
  while (true) {
    for (const std::string& word : words)
      names.push_back(fmt::format("orbital {}", text.integer(word, INT32_MIN, INT32_MAX)));
    if (names.size() >= count) break;
    words = text.words(1, "the list of orbitals");
  }
  if (names.size() > count) text.reject(fmt::format("the list has more than its {} orbitals", count));
  return names;
}

}  // namespace

bool is_cube(std::string_view head) {
  // The origin and the three axes make four such lines in a row.
  int run = 0;
  int seen = 0;
  for (const std::string_view line : split_words(head, "\n")) {
    if (trimmed(line).empty()) continue;
    if (++seen > recognised_lines) break;
    run = is_count_and_vector(line) && line.find_first_of(".,") != std::string_view::npos ? run + 1 : 0;
    if (run == 4) return true;
  }
  return false;
}

Volume read_cube(Source& source, ReadRequest& request) {
  TextReader text(source, "#!");
  Volume volume;
  const Words first = read_past_titles(text, volume.warnings);
  const int64_t atom_count = text.integer(first[0], -max_atoms, max_atoms);
  const bool has_value_count = first.size() > 4 && to_number<double>(first[4]);
  const int64_t values_per_voxel = has_value_count ? text.integer(first[4], 0, max_volume_frames) : 1;
  // z varies fastest, and the values of one voxel faster still.
  StoredArray array{.element = float64_element,
                    .sizes = {static_cast<uint64_t>(std::max<int64_t>(values_per_voxel, 1)), 0, 0, 0},
                    .spatial_axes = {3, 2, 1}};
  glm::dmat4 placement(1);
  placement[3] = {text.vector(first, 1), 1};
  double scale = angstroms_per_bohr;
  for (int axis = 0; axis < 3; ++axis) {
    const Words words = text.words(4, "an axis");
    const int64_t count = text.integer(words[0], -max_header_number, max_header_number);
    if (axis == 0 && count < 0) scale = 1;
    array.sizes[3 - axis] = static_cast<uint64_t>(std::abs(count));
    placement[axis] = {text.vector(words, 1), 0};
  }
  checked_size(array);

  place_volume(volume, scaled_world(placement, glm::dvec3(scale)));
  volume.units = "angstrom";
  volume.suggested_view = molecular_view;
  volume.atoms = read_atoms(text, std::abs(atom_count), scale);
  if (atom_count < 0 && to_number<int64_t>(text.peek_word())) {
    volume.frame_names = read_orbital_names(text);
    array.sizes[0] = volume.frame_names.size();
  } else if (atom_count < 0) {
    volume.warnings.emplace_back("its atom count is negative, but no list of orbitals follows the atoms");
  }
  set_grid(array, volume);
  std::vector<Channel> orbitals(volume.frame_names.size());
  std::ranges::transform(volume.frame_names, orbitals.begin(),
                         [](const std::string& name) { return Channel{name}; });
  set_channel_axis(array, 0, std::move(orbitals), volume);
  if (describe_only(array, request, volume)) return volume;
  auto bytes = text.values(array.element, checked_size(array) / array.element.size);
  text.check_values_end(volume.warnings);
  if (!text.peek_word().empty()) volume.warnings.emplace_back("the text after its values was ignored");
  source.finish();
  adopt_array(array, std::move(bytes), volume, source.progress());
  return volume;
}

}  // namespace isolens
