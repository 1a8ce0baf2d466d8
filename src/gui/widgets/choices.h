// Controls that choose a value from a table, such as an `enum_table`. Each row has a `value` and a `label`.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {

template <class Value>
struct Choice {
  Value value;
  const char* label;
};

template <class Table>
using ValueIn = decltype(std::ranges::range_value_t<Table>::value);

/// The place of a value's row, which is past the end if there is none.
template <class Table>
size_t row_of(const Table& table, const std::optional<ValueIn<Table>>& value) {
  return static_cast<size_t>(
      std::ranges::find_if(table, [&](const auto& row) { return value && *value == row.value; }) -
      table.begin());
}

/// Draws the rows side by side, and returns the value that was clicked. A width of zero fills the row.
template <class Table>
std::optional<ValueIn<Table>> segmented_choice(const Table& table,
                                               const std::optional<ValueIn<Table>>& current,
                                               std::string_view help = {}, float width = 0) {
  std::vector<const char*> labels(table.size());
  std::ranges::transform(table, labels.begin(), [](const auto& row) { return row.label; });
  const std::optional<size_t> clicked = segmented(labels, row_of(table, current), help, width);
  return clicked ? std::make_optional(table[*clicked].value) : std::nullopt;
}

/// Draws a dropdown with the label of `current`, which must be in the table, and returns the value that was
/// clicked.
template <class Table>
std::optional<ValueIn<Table>> dropdown_choice(const Table& table, ValueIn<Table> current,
                                              std::string_view help, float width,
                                              std::string_view (*note_on)(ValueIn<Table>) = nullptr) {
  if (!begin_dropdown(table.at(row_of(table, current)).label, width, help)) return std::nullopt;
  std::optional<ValueIn<Table>> clicked;
  for (const auto& row : table) {
    if (menu_row(row.label, note_on != nullptr ? note_on(row.value) : "", row.value == current))
      clicked = row.value;
  }
  ImGui::EndPopup();
  return clicked;
}

}  // namespace isolens::gui
