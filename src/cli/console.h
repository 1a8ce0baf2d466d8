// Results go to stdout, and everything else to stderr.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace isolens::cli {

using Json = nlohmann::ordered_json;

/// Throws OutputError when stdout does not take it.
void print_result(std::string_view text);
/// Prints it on one line. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
void print_json(const Json& object);
/// Prints one line on stderr, after the program's name.
void print_note(std::string_view text) noexcept;

/// Returns a line of a two-column summary.
std::string labelled(std::string_view label, std::string_view value);
/// Writes 1234567 as "1,234,567".
std::string with_commas(uint64_t count);
/// Returns what follows a number, such as " mm^2", or nothing when the units are unknown.
std::string units_suffix(std::string_view units, int power = 1);

}  // namespace isolens::cli
