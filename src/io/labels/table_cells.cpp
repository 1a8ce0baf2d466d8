#include "io/labels/table_cells.h"

#include <algorithm>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

class CellReader {
 public:
  CellReader(std::string_view text, char separator)
      : rest_(text),
        is_spaced_(separator == ' '),
        ends_(is_spaced_ ? " \t\r\n" : std::string{separator, '\r', '\n'}) {}

  bool has_more() const { return !rest_.empty(); }

  TableRow row() {
    TableRow row{line_, {}};
    skip_padding();
    // A row may begin with a colour such as #e06c58.
    const bool is_colour = rest_.find_first_not_of("0123456789abcdefABCDEF", 1) == 7 &&
                           ends_.find(rest_[7]) != std::string::npos && rest_[7] != ' ';
    if (rest_.starts_with('#') && !is_colour) take_until("\r\n");
    while (has_more() && !is_at_line_end()) {
      row.cells.emplace_back(trimmed(rest_.starts_with('"') ? quoted_cell() : take_until(ends_)));
      if (has_more() && !is_at_line_end()) rest_.remove_prefix(1);
      skip_padding();
    }
    if (has_more()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++line_;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
  }

 private:
  bool is_at_line_end() const { return rest_.front() == '\r' || rest_.front() == '\n'; }

  void skip_padding() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(is_spaced_ ? " \t" : " "), rest_.size()));
  }

  std::string take_until(std::string_view ends) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(taken.size());
    return std::string(taken);
  }

  std::string quoted_cell() {
    std::string cell;
    for (bool is_first = true; rest_.starts_with('"'); is_first = false) {
      rest_.remove_prefix(1);
      cell += (is_first ? "" : "\"") + take_until("\"");
      if (!has_more()) refuse("line {} opens a quote that is never closed", line_);
      rest_.remove_prefix(1);
    }
    line_ += std::ranges::count(cell, '\n');
    return cell + take_until(ends_);
  }

  std::string_view rest_;
  bool is_spaced_;
  std::string ends_;
  size_t line_ = 1;
};

}  // namespace

std::vector<TableRow> split_table(std::string_view text, char separator) {
  std::vector<TableRow> rows;
  for (CellReader reader(text, separator); reader.has_more();) {
    if (TableRow row = reader.row(); !row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace isolens
