#include "io/labels/label_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ranges>
#include <set>
#include <span>

#include "base/lower_case.h"
#include "base/os/files.h"
#include "base/setting_error.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/utf8.h"
#include "io/labels/table_cells.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

using Rows = std::span<const TableRow>;
using Column = std::optional<size_t>;

constexpr uint64_t max_table_size = uint64_t{64} << 20;
/// MRIcron and ImageJ store 256 reds, then as many greens, then as many blues.
constexpr size_t palette_length = 256;

/// As a column, this stands for the cells that follow a name of several words, wherever that ends in a row.
constexpr size_t behind_name = SIZE_MAX;

struct Columns {
  size_t id = 0;
  Column layer, name, colour;
  std::optional<std::array<size_t, 3>> parts_of_colour;
  /// With white space between the cells, a name runs on to all but this many of the last.
  std::optional<size_t> after_name;
};

/// Spreadsheets write 7 as 7.0. Three digits after a point may be thousands, so they are not taken.
std::optional<int64_t> label_number(std::string_view cell) {
  for (const std::string_view zeros : {".0", ".00", ",0", ",00"}) {
    if (cell.ends_with(zeros)) return to_number<int64_t>(cell.substr(0, cell.size() - zeros.size()));
  }
  return to_number<int64_t>(cell);
}

bool is_number(std::string_view cell) { return std::isfinite(to_number<double>(cell).value_or(NAN)); }

std::string_view cell_at(const TableRow& row, Column column) {
  return column && *column < row.cells.size() ? row.cells[*column] : std::string_view();
}

bool is_data(const TableRow& row) {
  return row.cells.size() > 1 && std::ranges::any_of(row.cells, [](const std::string& cell) {
           return label_number(cell).has_value();
         });
}

/// Finds the column whose heading is the first of `headings` that is there and that `suits` accepts.
template <class Suits>
Column column_named(const TableRow& header, std::string_view headings, Suits suits) {
  for (const std::string_view heading : split_words(headings)) {
    for (size_t column = 0; column < header.cells.size(); ++column) {
      std::string letters = lower_case(header.cells[column]);
      std::erase_if(letters,
                    [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) == 0; });
      if (letters == heading && suits(column)) return column;
    }
  }
  return std::nullopt;
}

std::optional<Columns> columns_by_heading(const TableRow& header, const TableRow& first) {
  const auto any = [](size_t /*column*/) { return true; };
  const Column id =
      column_named(header, "labelvalue labelid labelindex label id value index idx number no roi code",
                   [&](size_t column) { return is_number(cell_at(first, column)); });
  if (!id) return std::nullopt;
  const Column plain = column_named(header, "label id value index", [&](size_t column) {
    return column != id && label_number(cell_at(first, column)) &&
           cell_at(first, column) != cell_at(first, id);
  });
  if (plain && !column_named(header, "labelvalue labelid labelindex", any))
    refuse("both {} and {} may hold the labels' numbers; head the right column 'label_value'",
           in_quotes(header.cells[*id]), in_quotes(header.cells[*plain]));
  Columns columns{
      .id = *id,
      .layer = column_named(header, "layer", any),
      .name = column_named(
          header, "name labelname roiname regionname structurename label region structure description",
          [&](size_t column) { return column != id; }),
      .colour = column_named(header, "colour color hex hexcolor colorhex colorhextriplet", any)};
  const Column red = column_named(header, "r red colorr colourr", any);
  const Column green = column_named(header, "g green colorg colourg", any);
  const Column blue = column_named(header, "b blue colorb colourb", any);
  if (red && green && blue) columns.parts_of_colour = {*red, *green, *blue};
  return columns;
}

/// How many numbers every row has straight after its label's number, or else at its end.
size_t numbers_in_all(Rows rows, bool at_end) {
  size_t least = SIZE_MAX;
  for (const TableRow& row : rows) {
    size_t count = 0;
    while (count + 2 < row.cells.size() &&
           is_number(row.cells[at_end ? row.cells.size() - 1 - count : count + 1]))
      ++count;
    least = std::min(least, count);
  }
  return least;
}

std::string name_in(const TableRow& row, const Columns& columns) {
  std::string name(cell_at(row, columns.name));
  for (size_t cell = columns.name.value_or(0) + 1;
       columns.after_name && cell + *columns.after_name < row.cells.size(); ++cell)
    name.append(" ").append(row.cells[cell]);
  // An apostrophe keeps a spreadsheet from running a name as a formula.
  if (name.starts_with('\'') && name.find_first_of("=+-@") == 1) name.erase(0, 1);
  std::ranges::replace_if(
      name, [](char letter) { return white_space.find(letter) != std::string_view::npos; }, ' ');
  constexpr std::string_view no_break_space = "\u00a0";
  for (size_t at = 0; (at = name.find(no_break_space, at)) != std::string::npos;)
    name.replace(at, no_break_space.size(), " ");
  return name == "n/a" ? "" : name;
}

/// Names such as "Rib 1" may stand before a colour of three parts, and so look like a colour of four.
bool are_told_apart_by_a_number(Rows rows, Columns columns) {
  // FreeSurfer's and Slicer's fourth part is 0 or 255, whereas blue varies.
  const bool has_alpha =
      std::ranges::all_of(rows, [](const TableRow& row) { return is_one_of(row.cells.back(), "0 255"); });
  columns.after_name = 3;
  std::set<std::string> names;
  for (const TableRow& row : rows) names.insert(name_in(row, columns));
  return !has_alpha && names.size() == rows.size();
}

/// The number comes first. A colour stands before the name in ITK-SNAP's and FSL's tables, and after it in
/// FreeSurfer's and 3D Slicer's.
Columns columns_by_place(Rows rows, bool is_spaced) {
  const TableRow& first = rows.front();
  if (!is_number(first.cells[0]) && first.cells.size() == 2 && !is_spaced) return {.id = 1, .name = 0};
  Columns columns{.name = 1, .after_name = is_spaced ? std::optional<size_t>(0) : std::nullopt};
  if (const size_t before = numbers_in_all(rows, false); before > 0) {
    columns.name = before + 1;
    if (before >= 3) columns.parts_of_colour = {1, 2, 3};
    return columns;
  }
  const size_t after = std::min<size_t>(numbers_in_all(rows, true), 4);
  if (!is_spaced) {
    if (cell_at(first, 2).starts_with('#')) columns.colour = 2;
    if (after >= 3) columns.parts_of_colour = {2, 3, 4};
  } else if (first.cells.back().starts_with('#')) {
    columns.after_name = 1;
    columns.colour = behind_name;
  } else if (after > 0) {
    columns.after_name = after;
    if (after >= 3) columns.parts_of_colour = {behind_name, behind_name, behind_name};
    // One number is a further code, as in AAL's table, unless names such as "Area 4" need it to differ.
    std::set<std::string> names;
    for (const TableRow& row : rows) names.insert(name_in(row, columns));
    if (after < 3 && names.size() < rows.size()) columns.after_name = 0;
    if (after == 4 && names.size() < rows.size() && are_told_apart_by_a_number(rows, columns))
      columns.after_name = 3;
  }
  return columns;
}

/// Returns the cells of red, green and blue.
std::array<std::string_view, 3> parts_in(const TableRow& row, const Columns& columns) {
  std::array<std::string_view, 3> parts;
  for (size_t part = 0; columns.parts_of_colour && part < 3; ++part) {
    const size_t column = (*columns.parts_of_colour)[part];
    const size_t end_of_name = row.cells.size() - columns.after_name.value_or(0);
    parts[part] = cell_at(row, column == behind_name ? end_of_name + part : column);
  }
  return parts;
}

/// Colours run to 1 in some tables, and to 255 in most.
double colour_scale(Rows rows, const Columns& columns) {
  double greatest = 0;
  for (const TableRow& row : rows) {
    for (const std::string_view part : parts_in(row, columns))
      greatest = std::max(greatest, to_number<double>(part).value_or(0));
  }
  return greatest <= 1 ? 255 : 1;
}

std::optional<Colour> colour_in(const TableRow& row, const Columns& columns, double scale) {
  const std::string text(columns.colour == behind_name ? row.cells.back() : cell_at(row, columns.colour));
  if (!text.empty() && text != "n/a") {
    const bool lacks_sign =
        text.size() == 6 && text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
    try {
      return to_colour({}, lacks_sign ? "#" + text : text);
    } catch (const SettingError&) {
      refuse("line {}: {} is no colour such as #e06c58", row.line, in_quotes(text));
    }
  }
  const auto parts = parts_in(row, columns);
  if (std::ranges::all_of(parts, &std::string_view::empty)) return std::nullopt;
  const auto byte_of = [&](std::string_view part) {
    const double value = to_number<double>(part).value_or(-1) * scale;
    if (std::clamp(value, 0.0, 255.0) != value || (scale == 1 && value != std::floor(value)))
      refuse("line {}: {} is no part of a colour, which is a whole number up to 255", row.line,
             in_quotes(part));
    return static_cast<uint8_t>(std::lround(value));
  };
  return Colour{byte_of(parts[0]), byte_of(parts[1]), byte_of(parts[2])};
}

LabelLooks looks_in(Rows rows, const Columns& columns, const TableRow* header) {
  const double scale = colour_scale(rows, columns);
  LabelLooks looks;
  for (const TableRow& row : rows) {
    if (header != nullptr && row.cells == header->cells) continue;
    const std::optional<int64_t> id = label_number(cell_at(row, columns.id));
    const int64_t layer = columns.layer ? label_number(cell_at(row, columns.layer)).value_or(-1) : 0;
    if (!id)
      refuse("line {}: {} is no label's number, which is a whole number in plain digits", row.line,
             in_quotes(cell_at(row, columns.id)));
    if (layer < 0 || layer > INT_MAX)
      refuse("line {}: {} is no layer", row.line, in_quotes(cell_at(row, columns.layer)));
    const LabelLook look{name_in(row, columns), colour_in(row, columns, scale)};
    if (*id == 0 || look == LabelLook()) continue;
    if (looks.try_emplace({static_cast<int>(layer), *id}, look).first->second != look)
      refuse("line {} gives label {} another name or colour than an earlier line does", row.line, *id);
  }
  return looks;
}

/// Takes the separator under which the most rows hold a label's number and something more.
std::pair<std::vector<TableRow>, bool> split_by_likeliest(std::string_view text) {
  std::vector<TableRow> best;
  ptrdiff_t most = 0;
  char chosen = 0;
  std::string fault = "it has no line with a label's number and its name";
  for (const char separator : {';', ',', '\t', '|', ' '}) {
    try {
      std::vector<TableRow> rows = split_table(text, separator);
      const ptrdiff_t count = std::ranges::count_if(rows, is_data);
      // A tab may stand after the number alone, with spaces between the name and the colour.
      const bool has_colours = separator == ' ' && chosen == '\t' && best.back().cells.size() < 5 &&
                               numbers_in_all(rows, true) >= 3;
      // A title or a note may hold a number between spaces, so spaces must do clearly better.
      const ptrdiff_t needed = separator == ' ' ? 2 * most : most;
      if (count > needed || has_colours)
        std::tie(best, most, chosen) = std::tuple(std::move(rows), count, separator);
    } catch (const BadData& error) {
      if (most == 0) fault = error.what();
    }
  }
  if (most == 0) throw BadData(fault);
  return {std::move(best), chosen == ' '};
}

LabelLooks parse_table(std::string_view text) {
  const auto [all, is_spaced] = split_by_likeliest(text);
  for (size_t place = 0; place + 1 < all.size(); ++place) {
    if (is_data(all[place]) && is_number(all[place].cells.front())) break;
    if (std::optional<Columns> columns = columns_by_heading(all[place], all[place + 1])) {
      if (is_spaced && columns->name) columns->after_name = all[place].cells.size() - 1 - *columns->name;
      const bool is_ragged = is_spaced && columns->after_name != 0 &&
                             std::ranges::any_of(all | std::views::drop(place), [&](const TableRow& row) {
                               return row.cells.size() != all[place].cells.size();
                             });
      if (!is_ragged) return looks_in(Rows(all).subspan(place + 1), *columns, &all[place]);
    }
  }
  auto first = std::ranges::find_if(
      all, [](const TableRow& row) { return is_data(row) && is_number(row.cells.front()); });
  if (first == all.end()) first = std::ranges::find_if(all, is_data);
  const bool has_header = !is_spaced && first != all.begin() && std::prev(first)->cells.size() > 2;
  if (has_header)
    refuse("line {} has no heading 'label', 'id' or 'index' over the labels' numbers",
           std::prev(first)->line);
  const Rows rows(first, all.end());
  for (const TableRow& row : rows) {
    if (!label_number(row.cells.front()) && !is_data(row))
      refuse("line {}, {}, has no label's number", row.line,
             in_quotes(fmt::to_string(fmt::join(row.cells, " "))));
  }
  return looks_in(rows, columns_by_place(rows, is_spaced), nullptr);
}

/// Returns the line of the first byte that is no part of UTF-8 text.
std::optional<size_t> line_of_stray_byte(std::string_view text) {
  size_t line = 1;
  while (!text.empty()) {
    const size_t length =
        white_space.find(text.front()) != std::string_view::npos ? 1 : printable_length(text);
    if (length == 0) return line;
    line += text.front() == '\n' ? 1 : 0;
    text.remove_prefix(length);
  }
  return std::nullopt;
}

}  // namespace

TableAuthor author_of_table(const std::filesystem::path& path) {
  std::string head(40, '\0');
  head.resize(os::InputFile(path).read_at(0, std::as_writable_bytes(std::span(head))));
  if (head.starts_with("label,name,colour,layer,voxels,volume,")) return TableAuthor::labels_command;
  const bool is_of_surfaces = head.starts_with("surface,file,frame,inside,level,") ||
                              head.starts_with("label,name,colour,surface,voxels,");
  return is_of_surfaces ? TableAuthor::surface_measures : TableAuthor::other;
}

LabelLooks read_label_table(const std::filesystem::path& path) {
  const os::InputFile file(path);
  if (file.size() > max_table_size)
    refuse("it is past the limit of {} MiB for a table", max_table_size >> 20);
  std::string text(file.size(), '\0');
  text.resize(file.read_at(0, std::as_writable_bytes(std::span(text))));
  const std::optional<size_t> stray = line_of_stray_byte(text);
  LabelLooks looks;
  if (stray && text.size() == 3 * palette_length && lower_case(path.extension().string()) == ".lut") {
    const auto part = [&](size_t plane, size_t label) {
      return static_cast<uint8_t>(text[plane * palette_length + label]);
    };
    for (size_t label = 1; label < palette_length; ++label) {
      // Unused entries are black, in which no shape could be seen.
      const Colour colour{part(0, label), part(1, label), part(2, label)};
      if (colour != Colour{0, 0, 0}) looks[{0, static_cast<int64_t>(label)}].colour = colour;
    }
    return looks;
  }
  if (stray) refuse("line {} is not UTF-8 text; save the table as UTF-8", *stray);
  looks = parse_table(std::string_view(text).substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0));
  const auto is_measure = [](const auto& entry) {
    return !entry.second.colour && is_number(entry.second.name);
  };
  if (std::ranges::all_of(looks, is_measure))
    throw BadData("it gives no label a name or a colour; head their columns 'name' and 'colour'");
  return looks;
}

}  // namespace isolens
