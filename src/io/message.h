// std::format, with its machinery compiled once and not in every reader.
#pragma once

#include <format>
#include <string>
#include <string_view>

#include "core/bad_data.h"

namespace isolens {

std::string format_any(std::string_view form, std::format_args values);

template <class... Values>
std::string formatted(std::format_string<const Values&...> form, const Values&... values) {
  return format_any(form.get(), std::make_format_args(values...));
}

/// Throws BadData.
template <class... Values>
[[noreturn]] void refuse(std::format_string<const Values&...> cause, const Values&... values) {
  throw BadData(format_any(cause.get(), std::make_format_args(values...)));
}

/// Runs `read`, and says where it failed if it does, as in "array 'density'".
template <class Read>
auto within(std::string_view part, Read read) {
  try {
    return read();
  } catch (const BadData& error) {
    refuse("{}: {}", part, error.what());
  }
}

}  // namespace isolens
