// Names and numbers as the window shows them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "volume/volume.h"

namespace isolens {
class Volume;
}

namespace isolens::gui {

/// Returns valid UTF-8 on one line: control characters and stray bytes become \xNN.
std::string printable(std::string_view bytes);

/// Groups the digits, as in "2,016,042".
std::string format_count(uint64_t count);
std::string format_bytes(uint64_t bytes);
std::string format_milliseconds(double milliseconds);
/// Writes the number with no trailing zeros.
std::string format_number(double value, int significant_digits = 6);
/// Returns the number that `format_number` writes, or nothing unless that is finite.
std::optional<double> round_to_digits(double value, int significant_digits);
std::string format_range(const Statistics& values);
/// `power` follows the unit, as the "²" of an area does.
std::string with_unit(double value, const Volume& volume, std::string_view power);

/// Takes a finite number, with blanks around it at most. A comma is refused, since "1,500" has two readings.
std::optional<double> parse_typed_number(std::string_view text);

}  // namespace isolens::gui
