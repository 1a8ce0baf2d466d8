#include "io/formats/nrrd/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

constexpr uint64_t max_header_size = 16 << 20;
constexpr size_t max_field_size = 1 << 16;
constexpr int max_lines = 1 << 18;
constexpr int max_blank_lines = 1000;
constexpr size_t max_warnings = 8;
/// Stray blank lines and comments are looked past for this many bytes.
constexpr size_t look_ahead = 4096;

constexpr std::string_view known_fields =
    "dimension type blocksize encoding endian content min max oldmin oldmax datafile lineskip byteskip "
    "number sampleunits sizes spacings thicknesses axismins axismaxs centers labels units kinds space "
    "spacedimension spaceunits spaceorigin spacedirections measurementframe";

std::string field_name(std::string_view text) {
  const std::string name = nrrd_keyword(text);
  return name == "centerings" ? "centers" : name;
}

/// A blank line ends the header, unless it is a stray one with a field after it.
bool field_follows(Source& source) {
  for (const std::string_view line : split_words(source.peek(look_ahead), "\r\n")) {
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    const size_t colon = line.find(':');
    return colon != std::string_view::npos && is_one_of(field_name(line.substr(0, colon)), known_fields);
  }
  return false;
}

void read_magic(Source& source) {
  const std::string_view head = source.peek(look_ahead);
  source.skip_up_to(head.size() - without_lead_in(head).size());
  const std::string line = source.read_line().value_or("");
  if (is_one_of(lower_case(trimmed(line)), "nrrd00.01 nrrd0001 nrrd0002 nrrd0003 nrrd0004 nrrd0005")) return;
  if (line.find('\r') != std::string::npos)
    throw BadData("its lines end in CR alone; save it with LF or CRLF");
  refuse("its first line, {}, is none of NRRD0001 to NRRD0005", in_quotes(line));
}

/// Takes one item off the front of `text`, which starts with it.
std::string take_item(std::string_view& text) {
  size_t end = std::min(text.size(), text.find_first_of(white_space));
  std::string item(text.substr(0, end));
  if (text.starts_with('(')) {
    end = std::min(text.size() - 1, text.find(')')) + 1;
    item = text.substr(0, end);
  } else if (text.starts_with('"')) {
    item.clear();
    for (end = 1; end < text.size() && text[end] != '"'; ++end) {
      if (text.substr(end).starts_with("\\\"")) ++end;
      item += text[end];
    }
    end = std::min(text.size(), end + 1);
  }
  text = trimmed(text.substr(end));
  return item;
}

}  // namespace

std::string nrrd_keyword(std::string_view text) {
  std::string keyword = lower_case(trimmed(text));
  std::erase_if(keyword,
                [](char letter) { return std::string_view(" \t-_").find(letter) != std::string_view::npos; });
  return keyword;
}

NrrdHeader::NrrdHeader(Source& source, std::vector<std::string>& warnings) {
  read_magic(source);
  bool is_in_list = false;
  int blank_lines = 0;
  for (int number = 2; const std::optional<std::string> whole_line = source.read_line(); ++number) {
    if (source.position() > max_header_size || number > max_lines || blank_lines > max_blank_lines) {
      refuse("its header is past the limit of {} MiB, {} lines or {} blank lines", max_header_size >> 20,
             max_lines, max_blank_lines);
    }
    const std::string_view line = trimmed(*whole_line);
    if (is_in_list) {
      if (!line.empty()) listed_files_.emplace_back(line);
    } else if (line.empty()) {
      ++blank_lines;
      const bool is_complete = has("type") && has("sizes") && has("encoding");
      // Lines that are to be skipped may look like anything.
      const bool skips_lines = has("line skip") && text("line skip") != "0" && !has("data file");
      if ((is_complete && skips_lines) || !field_follows(source)) break;
    } else if (!line.starts_with('#')) {
      const size_t field_count = fields_.size();
      add_line(line, number, warnings);
      is_in_list = fields_.size() > field_count && lists_files();
    }
  }
}

void NrrdHeader::add_line(std::string_view line, int number, std::vector<std::string>& warnings) {
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos) {
    refuse("line {}, {}, is not of the form 'field: value'", number, in_quotes(line));
  }
  const std::string name = field_name(line.substr(0, colon));
  const bool is_known = is_one_of(name, known_fields);
  const size_t pair_mark = line.find(":=");
  if (pair_mark == colon || (!is_known && pair_mark != std::string_view::npos)) {
    pairs_.emplace(trimmed(line.substr(0, pair_mark)), trimmed(line.substr(pair_mark + 2)));
    return;
  }
  if (!is_known) {
    if (warnings.size() < max_warnings) {
      warnings.push_back(
          fmt::format("line {}: the unknown field {} was ignored", number, in_quotes(line.substr(0, colon))));
    }
    return;
  }
  if (line.size() > max_field_size)
    refuse("line {} is past the limit of {} KiB", number, max_field_size >> 10);
  const std::string value(trimmed(line.substr(colon + 1)));
  const Field& field = fields_.try_emplace(name, Field{value, number}).first->second;
  if (field.text != value) {
    refuse("lines {} and {} give different values for '{}'", field.line, number,
           printable(line.substr(0, colon)));
  }
}

bool NrrdHeader::lists_files() const {
  if (!has("data file")) return false;
  const std::vector<std::string_view> words = split_words(text("data file"));
  return !words.empty() && lower_case(words[0]) == "list" &&
         (words.size() == 1 || (words.size() == 2 && to_number<uint64_t>(words[1])));
}

bool NrrdHeader::has(std::string_view field) const { return fields_.contains(nrrd_keyword(field)); }

const std::string& NrrdHeader::text(std::string_view field) const {
  const auto found = fields_.find(nrrd_keyword(field));
  if (found == fields_.end()) refuse("its header has no '{}' field", field);
  return found->second.text;
}

std::vector<std::string> NrrdHeader::items(std::string_view field, size_t count) const {
  std::vector<std::string> found;
  if (!has(field)) return found;
  std::string_view rest = text(field);
  while (!rest.empty() && found.size() <= count) found.push_back(take_item(rest));
  if (found.size() != count) reject(field, fmt::format("it must have {} item(s)", count));
  return found;
}

std::vector<double> NrrdHeader::numbers(std::string_view field, size_t count) const {
  std::vector<double> values;
  for (const std::string& item : items(field, count)) {
    const std::optional<double> value = to_number<double>(item);
    if (!value) reject(field, in_quotes(item) + " is not a number");
    values.push_back(*value);
  }
  values.resize(count, std::nan(""));
  return values;
}

int64_t NrrdHeader::whole_number(std::string_view field, int64_t min, int64_t max) const {
  if (!has(field)) return 0;
  const std::optional<int64_t> value = to_number<int64_t>(text(field));
  if (!value || *value < min || *value > max) {
    reject(field, fmt::format("it must be a whole number from {} to {}", min, max));
  }
  return *value;
}

void NrrdHeader::reject(std::string_view field, std::string_view cause) const {
  const std::string& value = text(field);
  refuse("line {}, '{}: {}': {}", fields_.at(nrrd_keyword(field)).line, field, printable(value), cause);
}

}  // namespace isolens
