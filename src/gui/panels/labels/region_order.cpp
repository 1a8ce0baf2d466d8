#include "gui/panels/labels/region_order.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "io/decode/text.h"

namespace isolens::gui {

namespace {

std::vector<std::string> parts_of_search(const std::string& search) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(search, ',')) {
    if (const std::string_view word = trimmed({part.begin(), part.end()}); !word.empty())
      parts.push_back(lower_case(word));
  }
  return parts;
}

/// Atlases join their words with these, where a person types a blank.
std::string with_blanks(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter == '_' || letter == '-'; }, ' ');
  return text;
}

}  // namespace

bool RegionOrder::follow(const std::shared_ptr<const RegionTable>& table, const RegionLooks& looks,
                         const SharedValue<LabelLooks>& names, const Wish& wish) {
  const bool is_current = table == table_ && wish == wish_ && names == names_;
  // Equal names that are held twice would be compared in full on each frame.
  names_ = names;
  if (is_current) return false;
  table_ = table;
  wish_ = wish;

  struct Found {
    /// Rows that lack what is sorted by come last, either way.
    bool is_blank;
    std::tuple<std::string, double, LabelKey> key;
    const RegionRow* row;
  };
  const std::vector<std::string> parts = parts_of_search(wish.search);
  std::vector<Found> found;
  for (const RegionRow& row : table->rows) {
    std::string name = with_blanks(lower_case(looks.name(row.key)));
    const auto finds = [&](const std::string& part) {
      return name.find(with_blanks(part)) != std::string::npos || std::to_string(row.key.id) == part;
    };
    if (!parts.empty() && std::ranges::none_of(parts, finds)) continue;
    const double value = wish.value != nullptr ? wish.value(row) : 0;
    const bool is_blank = wish.is_by_name ? name.empty() : std::isnan(value);
    found.push_back(
        {is_blank, {wish.is_by_name ? std::move(name) : "", is_blank ? 0 : value, row.key}, &row});
  }
  std::ranges::sort(found, [&](const Found& a, const Found& b) {
    if (a.is_blank != b.is_blank) return b.is_blank;
    return wish.descends ? b.key < a.key : a.key < b.key;
  });
  rows_.resize(found.size());
  std::ranges::transform(found, rows_.begin(), &Found::row);
  return true;
}

std::vector<LabelKey> RegionOrder::keys() const {
  std::vector<LabelKey> keys(rows_.size());
  std::ranges::transform(rows_, keys.begin(), &RegionRow::key);
  return keys;
}

}  // namespace isolens::gui
