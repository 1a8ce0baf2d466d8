// Splits the text of a table into rows and cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isolens {

struct TableRow {
  /// It is counted from 1.
  size_t line = 0;
  /// They have no quotes or white space around them, and the last is not empty.
  std::vector<std::string> cells;
};

/// A space as the separator stands for any run of white space. Lines that start with # are left out, as are
/// rows with nothing in them. Throws BadData for a quote that is not closed.
std::vector<TableRow> split_table(std::string_view text, char separator);

}  // namespace isolens
