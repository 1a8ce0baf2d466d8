#include "io/decode/text.h"

#include <algorithm>
#include <charconv>
#include <memory>

#include "io/decode/utf8.h"

namespace isolens {
namespace {

template <class Number>
std::errc parse_all(std::string_view text, Number& value) {
  const char* const first = std::to_address(text.begin());
  const auto [end, error] = std::from_chars(first, first + text.size(), value);
  return end == first + text.size() ? error : std::errc::invalid_argument;
}

std::optional<double> parse_unusual_real(std::string_view text) {
  constexpr size_t max_length = 64;
  if (text.size() > max_length) return std::nullopt;
  std::string usual = lower_case(text);
  std::ranges::replace(usual, ',', '.');
  std::ranges::replace(usual, 'd', 'e');
  if (text.ends_with(',') || text.starts_with(',')) return std::nullopt;
  // Fortran drops the letter to make room for a third digit.
  const size_t sign = usual.find_last_of("+-");
  if (usual.size() > 5 && sign == usual.size() - 4 && usual.find('.') < sign && usual[sign - 1] != 'e') {
    usual.insert(sign, "e");
  }
  double value = 0;
  const std::errc error = parse_all(usual, value);
  const bool is_too_small = error == std::errc::result_out_of_range && usual.find("e-") != std::string::npos;
  return error == std::errc() || is_too_small ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) + 1 - first);
}

std::string_view without_lead_in(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return text.substr(std::min(text.size(), text.find_first_not_of(white_space)));
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  size_t first = text.find_first_not_of(separators);
  while (first != std::string_view::npos) {
    const size_t end = text.find_first_of(separators, first);
    words.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return words;
}

bool is_one_of(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> words = split_words(list);
  return std::ranges::find(words, word) != words.end();
}

template <class Number>
std::optional<Number> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  if (parse_all(text, value) == std::errc()) return value;
  if constexpr (std::is_same_v<Number, double>) return parse_unusual_real(text);
  return std::nullopt;
}

template std::optional<double> to_number(std::string_view text);
template std::optional<int64_t> to_number(std::string_view text);
template std::optional<uint64_t> to_number(std::string_view text);

std::string printable(std::string_view text, size_t max_length) {
  std::string shown;
  while (!text.empty() && shown.size() < max_length) {
    const size_t length = printable_length(text);
    shown += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return text.empty() ? shown : shown + "...";
}

std::string in_quotes(std::string_view text) { return "'" + printable(text) + "'"; }

}  // namespace isolens
