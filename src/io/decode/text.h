// These help with the text in headers. None depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/lower_case.h"

namespace isolens {

inline constexpr std::string_view white_space = " \t\r\n\v\f";
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string_view trimmed(std::string_view text);
/// Drops a UTF-8 byte-order mark and white space from the start.
std::string_view without_lead_in(std::string_view text);
/// Runs of separators count as one, so that no word is empty.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = white_space);
/// Tells whether `word` is among those that `list` separates with spaces.
bool is_one_of(std::string_view word, std::string_view list);

/// The whole text must be the number, which is an int64_t, a uint64_t or a double. A double may have a
/// decimal comma or a Fortran exponent, as in 1.0D-03 and 1.0-100.
template <class Number>
std::optional<Number> to_number(std::string_view text);

/// Makes a file's text fit for a message: short, valid UTF-8 and free of control characters.
std::string printable(std::string_view text, size_t max_length = 120);
std::string in_quotes(std::string_view text);

}  // namespace isolens
