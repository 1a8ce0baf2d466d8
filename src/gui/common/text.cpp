#include "gui/common/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/decode/utf8.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t length = printable_length(bytes);
    if (length == 0) text += fmt::format("\\x{:02x}", static_cast<uint8_t>(bytes.front()));
    text += bytes.substr(0, length);
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

std::string format_count(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string format_bytes(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  double amount = static_cast<double>(bytes) / 1000;
  size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= 1000;
  return fmt::format("{:.{}f} {}", amount, amount < 9.95 ? 1 : 0, units[unit]);
}

std::string format_milliseconds(double milliseconds) {
  const int decimals = (milliseconds < 9.995 ? 1 : 0) + (milliseconds < 99.95 ? 1 : 0);
  return fmt::format("{:.{}f} ms", milliseconds, decimals);
}

std::string format_number(double value, int significant_digits) {
  // Adding zero turns -0 into 0.
  return fmt::format("{:.{}g}", value + 0.0, significant_digits);
}

std::optional<double> round_to_digits(double value, int significant_digits) {
  return parse_typed_number(format_number(value, significant_digits));
}

std::string with_unit(double value, const Volume& volume, std::string_view power) {
  const bool is_long = std::abs(value) >= 1e4 && std::abs(value) < 1e12;
  const std::string number = is_long ? (value < 0 ? "-" : "") + format_count(std::llround(std::abs(value)))
                                     : format_number(value, 5);
  const std::string symbol = printable(unit_symbol(volume));
  return fmt::format("{} {}{}", number, symbol.empty() ? "units" : symbol, power);
}

std::string format_range(const Statistics& values) {
  if (values.finite_count == 0) return "no finite values";
  return fmt::format("{} to {}", format_number(values.min), format_number(values.max));
}

std::optional<double> parse_typed_number(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return std::nullopt;
  text = text.substr(first, text.find_last_not_of(" \t") + 1 - first);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace isolens::gui
