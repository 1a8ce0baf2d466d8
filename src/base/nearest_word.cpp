#include "base/nearest_word.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace isolens {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < to.size(); ++i) {
      const bool is_same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i]));
      const size_t best = std::min({diagonal + (is_same ? 0 : 1), row[i] + 1, row[i + 1] + 1});
      diagonal = std::exchange(row[i + 1], best);
    }
  }
  return row.back();
}

}  // namespace

std::string nearest_word(std::string_view typed, std::span<const std::string> words) {
  const auto nearest = std::ranges::min_element(
      words, {}, [&](const std::string& word) { return edit_distance(typed, word); });
  return nearest == words.end() ? "" : *nearest;
}

}  // namespace isolens
