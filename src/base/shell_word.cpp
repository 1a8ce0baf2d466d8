#include "base/shell_word.h"

#include <algorithm>
#include <array>

namespace isolens {
namespace {

constexpr std::string_view plain_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";

bool is_made_of(std::string_view word, std::string_view more_letters) {
  return !word.empty() &&
         word.find_first_not_of(std::string(plain_letters).append(more_letters)) == std::string_view::npos;
}

std::string windows_word(std::string_view word) {
  // PowerShell reads a comma as a list, and splits what starts with a dash at a dot or a colon.
  if (is_made_of(word, "\\") && !word.starts_with('-')) return std::string(word);
  // It also takes curly quotes for straight ones.
  constexpr auto live_in_double_quotes =
      std::to_array<std::string_view>({"$", "`", "\"", "%", "“", "”", "„"});
  constexpr auto single_quotes = std::to_array<std::string_view>({"'", "‘", "’", "‚", "‛"});
  const auto holds = [&](std::string_view part) { return word.find(part) != std::string_view::npos; };
  if (std::ranges::none_of(live_in_double_quotes, holds) && !word.ends_with('\\'))
    return '"' + std::string(word) + '"';
  std::string text = "'";
  for (; !word.empty(); word.remove_prefix(1)) {
    for (const std::string_view quote : single_quotes) text += word.starts_with(quote) ? quote : "";
    text += word.front();
  }
  return text + "'";
}

}  // namespace

std::string shell_word(std::string_view word, Shell shell) {
  if (shell == Shell::windows) return windows_word(word);
  if (is_made_of(word, ",=")) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + "'";
}

}  // namespace isolens
