#include "io/formats/vtk/legacy.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_reader.h"
#include "io/formats/vtk/grid.h"
#include "io/formats/vtk/mask.h"
#include "io/open/arrays/components.h"

namespace isolens {
namespace {

constexpr int max_sections = 1 << 16;
constexpr int64_t max_tuples = int64_t{1} << 44;
/// The format allows a title of 256 letters, and people add comments.
constexpr uint64_t max_preamble_size = 1 << 16;
/// A keyword is looked for within this many bytes.
constexpr size_t look_ahead = 256;

/// VTK writes a space in a name as %20.
std::string decoded_name(std::string_view text) {
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t code = 0;
    const char* const digits = &text[i] + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += is_escape ? static_cast<char>(code) : text[i];
    if (is_escape) i += 2;
  }
  return name;
}

std::optional<ElementType> parse_type(std::string_view name) {
  static constexpr auto types = std::to_array<TypeAliases>({
      {"uint8", "unsigned_char bit colour"},
      {"int8", "char signed_char"},
      {"uint16", "unsigned_short"},
      {"int16", "short"},
      {"uint32", "unsigned_int"},
      {"int32", "int vtkidtype"},
      {"uint64", "unsigned_long"},
      {"int64", "long"},
      {"float32", "float"},
      {"float64", "double"},
  });
  if (const auto element = find_aliased_type(types, name)) return element;
  return find_element_type(name.starts_with("vtktype") ? name.substr(7) : name);
}

/// Goes through the whole file once, so that every array is known before one is read.
class Reader {
 public:
  explicit Reader(Source& source) : source_(source), text_(source) {}

  Volume read(ReadRequest& request) {
    read_preamble();
    for (Words words = text_.words(); !words.empty(); words = text_.words()) read_section(words);
    if (grid_.coordinates) read_coordinates(*grid_.coordinates);
    const size_t chosen = choose_vtk_array(arrays_, request);
    const VtkArray& array = arrays_[chosen];
    StoredArray stored = grid_.describe(array);
    if (!describe_vtk_only(stored, has_vtk_masks(arrays_), request, volume_)) {
      auto bytes = within("array " + in_quotes(array.name), [&] {
        checked_size(stored);
        return read_array_at(chosen);
      });
      const VtkMask mask =
          read_vtk_mask(grid_, array, arrays_, [&](size_t index) { return read_array_at(index); });
      apply_vtk_mask(mask, stored, bytes, volume_, source_.progress());
      adopt_array(stored, std::move(bytes), volume_, source_.progress());
    }
    grid_.place(array, volume_);
    const bool is_colour = places_[chosen].type == "colour";
    choose_component(volume_,
                     {.count = array.components,
                      .prefers_magnitude = !is_colour,
                      .channels = colour_channels(is_colour ? array.components : 0)},
                     request);
    return std::move(volume_);
  }

 private:
  struct Place {
    uint64_t offset;
    std::string type;
  };

  struct CoordinatePlace {
    Place place;
    ElementType element;
    size_t count = 0;
  };

  void count_section() {
    if (++sections_ > max_sections)
      text_.reject(fmt::format("it is past the limit of {} keywords and arrays", max_sections));
  }

  /// The version line is a comment, and the title may be anything or missing.
  void read_preamble() {
    std::string previous;
    while (const std::optional<std::string> line = text_.line()) {
      if (source_.position() > max_preamble_size) break;
      const std::string lowered = lower_case(line->substr(0, look_ahead));
      const std::vector<std::string_view> words = split_words(lowered);
      if (words.empty() || words[0].starts_with('#')) continue;
      if (words[0] == "dataset" && words.size() > 1 && is_one_of(previous, "ascii binary")) {
        if (!is_one_of(words[1], "structured_points rectilinear_grid"))
          reject_vtk_dataset(split_words(*line)[1]);
        if (words[1] == "rectilinear_grid") grid_.coordinates.emplace();
        is_binary_ = previous == "binary";
        return;
      }
      previous = words[0];
    }
    throw BadData("it is truncated or corrupt: ASCII or BINARY, and then DATASET, must follow its title");
  }

  bool read_geometry(const std::string& keyword, const Words& words) {
    if (is_one_of(keyword, "dimensions extent")) {
      const size_t count = keyword == "extent" ? 6 : 3;
      if (words.size() <= count || tuples_ >= 0)
        text_.reject(fmt::format("{} needs {} numbers, before any data", words[0], count));
      for (size_t i = 0; i < count; ++i) {
        const int64_t number = text_.integer(words[i + 1], count == 3 ? 0 : -max_tuples, max_tuples);
        if (count == 3) grid_.extent[2 * i] = 0;
        grid_.extent[count == 3 ? 2 * i + 1 : i] = count == 3 ? number - 1 : number;
      }
    } else if (is_one_of(keyword, "spacing aspect_ratio")) {
      grid_.spacing = text_.vector(words, 1);
    } else if (keyword == "origin") {
      grid_.origin = text_.vector(words, 1);
    } else if (keyword == "direction") {
      for (int row = 0; row < 3; ++row) {
        const glm::dvec3 numbers = text_.vector(words, 1 + 3 * row);
        for (int column = 0; column < 3; ++column) grid_.directions[column][row] = numbers[column];
      }
    } else {
      return false;
    }
    return true;
  }

  void read_section(const Words& words) {
    count_section();
    const std::string keyword = lower_case(words[0]);
    if (read_geometry(keyword, words)) return;
    const auto word = [&](size_t index) -> const std::string& {
      if (index >= words.size())
        text_.reject(fmt::format("{} needs {} more word(s)", in_quotes(words[0]), index + 1 - words.size()));
      return words[index];
    };
    const auto components = [&](size_t index) { return text_.integer(word(index), 1, max_vtk_components); };
    if (is_one_of(keyword, "point_data cell_data")) {
      start_data(keyword == "cell_data", text_.integer(word(1), 0, max_tuples));
    } else if (grid_.coordinates && is_one_of(keyword, "x_coordinates y_coordinates z_coordinates")) {
      add_coordinates(keyword[0] - 'x', text_.integer(word(1), 0, max_volume_side + 1), lower_case(word(2)));
    } else if (keyword == "scalars") {
      const int64_t count = words.size() > 3 ? components(3) : 1;
      skip_table_name();
      add_array(word(1), word(2), count, tuples_, true);
    } else if (keyword == "color_scalars") {
      add_array(word(1), "colour", components(2), tuples_, true);
    } else if (is_one_of(keyword, "vectors normals")) {
      add_array(word(1), word(2), 3, tuples_);
    } else if (is_one_of(keyword, "tensors tensors6")) {
      add_array(word(1), word(2), keyword == "tensors" ? 9 : 6, tuples_);
    } else if (keyword == "texture_coordinates") {
      add_array(word(1), word(3), components(2), tuples_);
    } else if (is_one_of(keyword, "global_ids pedigree_ids edge_flags")) {
      add_array(word(1), word(2), 1, tuples_);
    } else if (keyword == "lookup_table") {
      skip_values("colour", 4 * text_.integer(word(2), 0, max_tuples));
    } else if (keyword == "field") {
      read_field(text_.integer(word(2), 0, max_sections));
    } else {
      text_.reject(to_number<double>(words[0])
                       ? "there are more values than the array should have"
                       : in_quotes(words[0]) + " is not a keyword of this kind of dataset");
    }
  }

  void add_coordinates(size_t axis, size_t count, const std::string& type) {
    const std::optional<ElementType> element = parse_type(type);
    if (!element) text_.reject(fmt::format("the type {} is not supported", in_quotes(type)));
    coordinate_places_[axis] = {{source_.position(), type}, *element, count};
    within("its coordinates", [&] { skip_values(type, count); });
    if (lower_case(text_.peek_word()) == "metadata") skip_metadata(1);
  }

  void read_coordinates(std::array<std::vector<double>, 3>& coordinates) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto& [place, element, count] = coordinate_places_[axis];
      if (count == 0) refuse("it has no {}_COORDINATES", "XYZ"[axis]);
      const auto bytes =
          within("its coordinates", [&] { return read_native(place, element, count * element.size); });
      coordinates[axis] = to_doubles({bytes.get(), count * element.size}, element);
    }
  }

  void start_data(bool is_on_cells, int64_t tuples) {
    const StoredArray stored = grid_.describe({.is_on_cells = is_on_cells});
    const uint64_t expected = checked_size(grid_.describe({}));
    const uint64_t count = is_on_cells ? stored.sizes[1] * stored.sizes[2] * stored.sizes[3] : expected;
    if (std::cmp_not_equal(tuples, count))
      text_.reject(fmt::format("it declares {} values, and the grid has {}", tuples, count));
    is_on_cells_ = is_on_cells;
    tuples_ = tuples;
    has_scalars_ = false;
  }

  /// Binary values may start with bytes that look like spaces, so nothing is skipped unless the name is
  /// there.
  void skip_table_name() {
    if (lower_case(is_binary_ ? std::string(trimmed(source_.peek(look_ahead))) : text_.peek_word())
            .starts_with("lookup_table"))
      text_.words();
  }

  void read_field(int64_t arrays) {
    for (int64_t i = 0; i < arrays; ++i) {
      count_section();
      if (lower_case(text_.peek_word()) == "null_array") {
        text_.words();
        continue;
      }
      const Words words = text_.words(4, "an array of a field");
      add_array(words[0], words[3], text_.integer(words[1], 1, max_vtk_components),
                text_.integer(words[2], 0, max_tuples));
    }
  }

  void add_array(const std::string& name, const std::string& given_type, int64_t components, int64_t tuples,
                 bool is_scalars = false) {
    const std::string type = lower_case(given_type);
    if (tuples < 0) text_.reject("an array comes before POINT_DATA or CELL_DATA");
    if (const auto element = parse_type(type); element && tuples == tuples_) {
      arrays_.push_back({decoded_name(name), *element, static_cast<uint64_t>(components), is_on_cells_,
                         is_scalars && !has_scalars_});
      places_.push_back({source_.position(), type});
      has_scalars_ = has_scalars_ || is_scalars;
    }
    within("array " + in_quotes(name), [&] { skip_values(type, components * tuples); });
    if (lower_case(text_.peek_word()) == "metadata") skip_metadata(components);
  }

  size_t count_blank_lines_ahead() {
    const std::string_view text = source_.peek(look_ahead);
    return std::ranges::count(text.substr(0, text.find_first_not_of(white_space)), '\n');
  }

  /// It runs to the next blank line, other than that of a component with no name. Some transfers add blank
  /// lines after every line, and those after the keyword show how many.
  void skip_metadata(int64_t components) {
    text_.line();
    const size_t added = count_blank_lines_ahead();
    if (added > 0 && !is_one_of(lower_case(text_.peek_word()), "component_names information")) return;
    for (int64_t names = 0;; --names) {
      const std::string line = lower_case(trimmed(text_.line().value_or("")));
      if (line.empty() && names <= 0) return;
      count_section();
      if (line == "component_names" && names <= 0) names = components + 1;
      for (size_t blank = std::min(added, count_blank_lines_ahead()); blank > 0; --blank) text_.line();
    }
  }

  void skip_values(const std::string& type, uint64_t count) {
    const std::optional<ElementType> element = parse_type(type);
    if (is_one_of(type, "string utf8_string")) {
      for (uint64_t i = 0; i < count; ++i) skip_string();
    } else if (!element) {
      text_.reject(fmt::format("the type {} is not supported", in_quotes(type)));
    } else if (is_binary_) {
      source_.skip(type == "bit" ? (count + 7) / 8 : count * element->size, "the values");
    } else {
      text_.skip_values(count);
      text_.check_values_end(volume_.warnings);
    }
  }

  /// In binary, the top two bits say how many bytes its length has.
  void skip_string() {
    count_section();
    if (!is_binary_) {
      text_.line();
      return;
    }
    const auto first = static_cast<uint8_t>(source_.read_text(1, "a string")[0]);
    uint64_t length = first & 63U;
    for (const char byte : source_.read_text((8U >> (first >> 6U)) - 1, "a string"))
      length = length << 8U | static_cast<uint8_t>(byte);
    source_.skip(length, "a string");
  }

  /// VTK writes a negative one as 128 to 255.
  std::unique_ptr<std::byte[]> read_text_chars(size_t count) {
    const auto wide = TextReader(source_).values({ElementType::Kind::signed_integer, 2}, count);
    auto bytes = os::allocate_large(count);
    std::ranges::transform(std::span(reinterpret_cast<const int16_t*>(wide.get()), count), bytes.get(),
                           [](int16_t value) {
                             if (value < INT8_MIN || value > UINT8_MAX)
                               refuse("the value {} does not fit a char", value);
                             return static_cast<std::byte>(value & UINT8_MAX);
                           });
    return bytes;
  }

  /// The cells of a grid may make a flat array.
  std::unique_ptr<std::byte[]> read_array_at(size_t index) {
    return read_native(places_[index], arrays_[index].element, grid_.size_of(arrays_[index]));
  }

  /// Returns the values in this machine's byte order.
  std::unique_ptr<std::byte[]> read_native(const Place& place, ElementType element, size_t size) {
    auto bytes = read_values(place, element, size);
    if (is_binary_) to_native_order({bytes.get(), size}, element, std::endian::big, source_.progress());
    return bytes;
  }

  std::unique_ptr<std::byte[]> read_values(const Place& place, ElementType element, size_t size) {
    require_memory(size);
    source_.seek(place.offset);
    if (!is_binary_ && place.type == "char") return read_text_chars(size);
    if (!is_binary_ && place.type != "colour")
      return TextReader(source_).values(element, size / element.size);
    auto bytes = os::allocate_large(size);
    if (!is_binary_) {
      // Colours are bytes, which text gives as fractions.
      const auto reals = TextReader(source_).values(float64_element, size);
      std::ranges::transform(std::span(reinterpret_cast<const double*>(reals.get()), size), bytes.get(),
                             [](double value) {
                               if (std::isnan(value) || value < 0 || value > 1)
                                 refuse("the colour {} is not from 0 to 1", value);
                               return static_cast<std::byte>(std::lround(value * UINT8_MAX));
                             });
    } else if (place.type == "bit") {
      source_.read_into({bytes.get(), (size + 7) / 8}, "the voxels");
      for (size_t i = size; i-- > 0;) bytes[i] = bytes[i / 8] >> (7 - i % 8) & std::byte{1};
    } else {
      source_.read_into({bytes.get(), size}, "the voxels", ProgressSpan());
    }
    return bytes;
  }

  Source& source_;
  TextReader text_;
  Volume volume_;
  VtkGrid grid_{.extent = {0, -1, 0, -1, 0, -1}};
  std::vector<VtkArray> arrays_;
  std::vector<Place> places_;
  std::array<CoordinatePlace, 3> coordinate_places_{};
  bool is_binary_ = false;
  int sections_ = 0;
  // These describe the POINT_DATA or CELL_DATA that is being read.
  bool is_on_cells_ = false;
  int64_t tuples_ = -1;
  bool has_scalars_ = false;
};

}  // namespace

bool is_vtk_legacy(std::string_view head) {
  const std::string start = lower_case(without_lead_in(head).substr(0, look_ahead));
  return start.starts_with('#') && start.find("vtk") != std::string::npos &&
         start.find("datafile") != std::string::npos;
}

Volume read_vtk_legacy(Source& source, ReadRequest& request) { return Reader(source).read(request); }

}  // namespace isolens
