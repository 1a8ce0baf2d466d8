// Readers say what is wrong with these.
#pragma once

#include <fmt/format.h>

#include <string_view>

#include "base/bad_data.h"

namespace isolens {

/// Throws BadData.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<const Values&...> cause, const Values&... values) {
  throw BadData(fmt::format(cause, values...));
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
