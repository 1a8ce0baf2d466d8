// The cells of tables that are meant for a spreadsheet.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

namespace isolens {

/// A spreadsheet would run what starts like a formula, unless an apostrophe comes first.
inline std::string text_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

inline std::string number_cell(std::optional<double> value) {
  return value ? fmt::format("{:.10g}", *value) : "";
}

}  // namespace isolens
