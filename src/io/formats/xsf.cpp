#include "io/formats/xsf.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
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

constexpr size_t max_grids = 1 << 12;
/// This much text may be passed over, so that a small compressed file cannot keep us reading for minutes.
constexpr uint64_t max_ignored_size = 16 << 20;
/// An atom's line is shorter than this, even with its force.
constexpr uint64_t max_size_per_atom = 256;

/// Keywords have been spelt with and without their underscores, so they are compared without them.
std::string keyword_of(std::string_view word) {
  std::string keyword = lower_case(word);
  std::erase(keyword, '_');
  return keyword;
}

/// `kind` is such as "datagrid3d". Older files leave out the BEGIN, and a name may follow at once.
bool starts_grid(std::string_view keyword, std::string_view kind) {
  if (keyword.starts_with("begin")) keyword.remove_prefix(std::string_view("begin").size());
  return keyword.starts_with(kind);
}

/// Returns what follows the "3D" of a grid's keyword.
std::string name_of_grid(const Words& words) {
  const size_t end = words[0].find_first_of("dD", words[0].find('3')) + 1;
  std::string name = words[0].substr(std::min(words[0].size(), words[0].find_first_not_of('_', end)));
  for (size_t i = 1; i < words.size(); ++i) name += (name.empty() ? "" : " ") + words[i];
  return printable(name);
}

template <class Word>
bool is_atom(const std::vector<Word>& words) {
  return words.size() >= 4 && std::all_of(words.begin() + 1, words.begin() + 4, [](const Word& word) {
           return to_number<double>(word).has_value();
         });
}

struct Shape {
  std::vector<uint64_t> sizes;
  glm::dmat4 placement{1};
  /// Bands lie in reciprocal space, and their last axis varies fastest.
  bool is_band = false;

  bool operator==(const Shape&) const = default;
};

/// The grids of one shape make the frames of one volume.
struct Grids {
  Shape shape;
  std::vector<std::string> names;
  std::vector<std::unique_ptr<std::byte[]>> values;
};

class Reader {
 public:
  explicit Reader(Source& source) : source_(source), text_(source, "#!") {}

  Volume read(ReadRequest& request) {
    for (next_line(); !words_.empty();) read_section();
    if (groups_.empty()) {
      throw BadData(has_2d_grid_ ? "it has only 2D grids, and a surface needs a 3D volume"
                                 : "it has no DATAGRID_3D, so there are no values to make a surface of");
    }
    if (is_in_block_)
      volume_.warnings.emplace_back("its last block has no end, so the file may be cut short");
    Alternatives alternatives;
    for (const Grids& grids : groups_) {
      alternatives.push_back({grids.names[0], fmt::format("{} grid(s) of {}", grids.names.size(),
                                                          shape_text(grids.shape.sizes))});
    }
    adopt(groups_[request.choose_or_warn("array", alternatives, 0, "shapes of grid", volume_.warnings)]);
    return std::move(volume_);
  }

 private:
  void next_line() { words_ = text_.words(); }

  void check_ignored_size() const {
    if (source_.position() > explained_size_ + max_ignored_size)
      text_.reject(fmt::format("it is past the limit of {} MiB of text besides its atoms and values",
                               max_ignored_size >> 20));
  }

  /// Starts at the line in `words_`, and leaves the next section's first line there.
  void read_section() {
    check_ignored_size();
    const std::string keyword = keyword_of(words_[0]);
    if (keyword == "atoms" && words_.size() <= 2) return read_molecule();
    // A block's title may look like a grid's keyword, but no sizes follow it.
    const auto is_grid = [&](std::string_view kind) {
      return starts_grid(keyword, kind) &&
             (keyword.starts_with("begin") || to_number<double>(text_.peek_word()));
    };
    if (keyword == "primcoord") {
      read_crystal();
    } else if (keyword == "crystal") {
      is_crystal_ = true;
    } else if (keyword == "primvec" && !cell_) {
      cell_.emplace();
      for (int axis = 0; axis < 3; ++axis) (*cell_)[axis] = read_vector("the cell");
    } else if (is_grid("datagrid3d")) {
      const std::string name = name_of_grid(words_);
      read_values(read_shape(3), name);
      expect_end("END_DATAGRID_3D");
    } else if (is_grid("datagrid2d")) {
      skip_2d_grid();
    } else if (is_grid("bandgrid3d")) {
      read_bands();
    } else if (keyword.starts_with("beginblock") || keyword.starts_with("endblock")) {
      is_in_block_ = keyword.starts_with("begin");
    } else if (keyword == "fermi" && words_.size() >= 3 && keyword_of(words_[1]).starts_with("energy")) {
      fermi_energy_ = to_number<double>(words_[2]).value_or(NAN);
    } else if (keyword == "animsteps" && words_.size() > 1 && words_[1] != "1") {
      is_animated_ = true;
    } else if (keyword.starts_with("enddatagrid") || keyword.starts_with("endbandgrid")) {
      text_.reject(in_quotes(words_[0]) + " ends a grid that never began");
    }
    next_line();
  }

  /// An atom is named by its number or its symbol, which a label may follow, as in "Fe2".
  void add_atom(const Words& words, std::vector<Atom>& atoms) {
    if (++atom_count_ > max_atoms) text_.reject(fmt::format("it is past the limit of {} atoms", max_atoms));
    explained_size_ += max_size_per_atom;
    check_ignored_size();
    const std::string& element = words[0];
    const int number = to_number<double>(element)
                           ? static_cast<int>(text_.integer(element, INT16_MIN, INT16_MAX))
                           : atomic_number_of(element.substr(0, element.find_first_of("_-0123456789")));
    atoms.push_back({std::max(number, 0), text_.vector(words, 1)});
  }

  /// Later lists are further steps of an animation, or the same crystal in more cells.
  void keep_if_first(std::vector<Atom> atoms) {
    if (volume_.atoms.empty()) volume_.atoms = std::move(atoms);
  }

  void read_molecule() {
    std::vector<Atom> atoms;
    for (next_line(); is_atom(words_); next_line()) add_atom(words_, atoms);
    // Every keyword is longer than an element's symbol or number.
    constexpr size_t max_element_length = 3;
    if (words_.size() > 1 && words_[0].size() <= max_element_length)
      text_.reject("an atom needs its element and three numbers");
    keep_if_first(std::move(atoms));
  }

  void read_crystal() {
    const int64_t count = text_.integer(text_.words(1, "the number of atoms")[0], 0, max_atoms);
    std::vector<Atom> atoms;
    for (int64_t i = 0; i < count; ++i) add_atom(text_.words(4, "an atom"), atoms);
    keep_if_first(std::move(atoms));
  }

  /// The format is free, so these numbers may be spread over any lines.
  template <size_t Count>
  std::array<double, Count> read_numbers(std::string_view what) {
    std::array<double, Count> numbers{};
    const double done = source_.progress().fraction();
    within(what,
           [&] { text_.values(float64_element, std::as_writable_bytes(std::span(numbers)), {done, done}); });
    return numbers;
  }

  uint64_t read_count(std::string_view what, uint64_t max) {
    const double count = read_numbers<1>(what)[0];
    return static_cast<uint64_t>(text_.integer(fmt::format("{}", count), 1, static_cast<int64_t>(max)));
  }

  glm::dvec3 read_vector(std::string_view what) {
    const auto [x, y, z] = read_numbers<3>(what);
    return {x, y, z};
  }

  /// A grid has points on both ends of each spanning vector.
  Shape read_shape(int rank) {
    if (++grid_count_ > max_grids) text_.reject(fmt::format("it is past the limit of {} grids", max_grids));
    Shape shape;
    for (int axis = 0; axis < rank; ++axis)
      shape.sizes.push_back(read_count("a grid's size", max_volume_side));
    shape.placement[3] = {read_vector("a grid's origin"), 1};
    for (int axis = 0; axis < rank; ++axis) {
      const auto steps = static_cast<double>(std::max<uint64_t>(shape.sizes[axis] - 1, 1));
      shape.placement[axis] = {read_vector("a grid's spanning vector") / steps, 0};
    }
    return shape;
  }

  void read_values(const Shape& shape, std::string name) {
    const size_t size = checked_size({.element = float64_element, .sizes = shape.sizes});
    auto group = std::ranges::find(groups_, shape, &Grids::shape);
    if (group == groups_.end()) group = groups_.insert(group, Grids{.shape = shape});
    if (kept_size_ > 0) require_memory(kept_size_ + size);
    kept_size_ += size;
    // How many grids follow is unknown, so each takes half of what is left of the progress bar.
    const double done = source_.progress().fraction();
    const uint64_t start = source_.position();
    group->values.push_back(text_.values(float64_element, size / sizeof(double), {done, (done + 1) / 2}));
    group->names.push_back(std::move(name));
    explained_size_ += source_.position() - start;
  }

  void expect_end(std::string_view keyword) {
    const std::string word = text_.words(1, keyword)[0];
    if (keyword_of(word).starts_with(keyword_of(keyword))) return;
    text_.reject(fmt::format("{} follows the values that the grid declares, in place of {}", in_quotes(word),
                             keyword));
  }

  void skip_2d_grid() {
    const Shape shape = read_shape(2);
    const uint64_t count = shape.sizes[0] * shape.sizes[1];
    require_memory(kept_size_ += count * sizeof(double));
    const uint64_t start = source_.position();
    text_.skip_values(count);
    explained_size_ += source_.position() - start;
    expect_end("END_DATAGRID_2D");
    has_2d_grid_ = true;
  }

  void read_bands() {
    const uint64_t count = read_count("the number of bands", max_grids - grid_count_);
    Shape shape = read_shape(3);
    shape.is_band = true;
    grid_count_ += count - 1;
    for (uint64_t band = 0; band < count; ++band) {
      const Words words = text_.words(1, "a band");
      if (!keyword_of(words[0]).starts_with("band"))
        text_.reject(in_quotes(words[0]) + " is in place of 'BAND:'");
      const std::string number = words.size() > 1 ? words[1] : words[0].substr(words[0].find(':') + 1);
      read_values(shape, "band " + printable(number));
    }
    expect_end("END_BANDGRID_3D");
  }

  /// The format asks for points on both ends of the cell, which is one layer more than a periodic volume
  /// has. Some writers leave that layer out, and shorten the spanning vectors by a step.
  bool is_one_period(const Shape& shape) const {
    // The vectors are text of few digits, so they may miss the cell by this share of a step.
    constexpr double tolerance = 0.01;
    if (!is_crystal_ || !cell_ || shape.is_band) return false;
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      const glm::dvec3 step(shape.placement[axis]);
      return glm::distance(step * static_cast<double>(shape.sizes[axis]), (*cell_)[axis]) <
             tolerance * glm::length(step);
    });
  }

  void adopt(Grids& grids) {
    const Shape& shape = grids.shape;
    StoredArray array{.element = float64_element, .sizes = shape.sizes};
    if (shape.is_band) {
      std::ranges::reverse(array.sizes);
      array.spatial_axes = {2, 1, 0};
    }
    const size_t size = checked_size(array);
    const size_t frames = grids.values.size();
    array.sizes.push_back(frames);
    adopt_array(array, join_frames(std::move(grids.values), size), volume_, source_.progress());
    place_volume(volume_, shape.placement);
    volume_.is_periodic = is_one_period(shape);
    volume_.suggested_view = molecular_view;
    if (frames > 1) {
      // The grids are spins, orbitals or bands, and not later times.
      std::vector<Channel> channels(frames);
      std::ranges::transform(grids.names, channels.begin(),
                             [](const std::string& name) { return Channel{name}; });
      set_channel_axis(array, 3, std::move(channels), volume_);
      volume_.frame_names = grids.names;
    }
    if (shape.is_band) return suggest_fermi_surface();
    volume_.units = "angstrom";
    if (is_animated_)
      volume_.warnings.emplace_back("its atoms are animated; those of the first step are used");
  }

  void suggest_fermi_surface() {
    if (!std::isfinite(fermi_energy_)) return;
    const Statistics first = volume_.statistics(0, source_.progress());
    if (first.min < fermi_energy_ && fermi_energy_ < first.max) {
      // The occupied states are those below the Fermi energy.
      volume_.preset_surfaces = {{.level = fermi_energy_, .inside = Inside::below}};
    } else {
      volume_.warnings.push_back(fmt::format(
          "its first band does not cross the Fermi energy; give --level={} and the --frame of one that does",
          fermi_energy_));
    }
  }

  Source& source_;
  TextReader text_;
  Words words_;
  Volume volume_;
  std::vector<Grids> groups_;
  double fermi_energy_ = NAN;
  std::optional<glm::dmat3> cell_;
  bool is_crystal_ = false;
  bool is_in_block_ = false;
  bool is_animated_ = false;
  bool has_2d_grid_ = false;
  int64_t atom_count_ = 0;
  size_t grid_count_ = 0;
  size_t kept_size_ = 0;
  /// The atoms and values so far account for this many bytes of the file.
  uint64_t explained_size_ = 0;
};

}  // namespace

bool is_xsf(std::string_view head) {
  // Titles of cube and VASP files may be words such as "crystal", so a keyword counts only with what must
  // follow it.
  std::string previous;
  for (const std::string_view line : split_words(without_lead_in(head.substr(0, head.find('\0'))), "\n")) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.empty() || words[0].starts_with('#')) continue;
    const std::string keyword = keyword_of(words[0]);
    if (keyword.starts_with("beginblockdatagrid") || keyword.starts_with("beginblockbandgrid")) return true;
    if (previous == "primvec" && is_row_of_numbers(line, 3, 3)) return true;
    if (previous == "atoms" && is_atom(words) && !is_row_of_numbers(line, 5, 5)) return true;
    previous = words.size() == 1 || to_number<uint64_t>(words[1]) ? keyword : "";
  }
  return false;
}

Volume read_xsf(Source& source, ReadRequest& request) { return Reader(source).read(request); }

}  // namespace isolens
