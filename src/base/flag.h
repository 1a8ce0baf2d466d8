#pragma once

#include <string_view>

namespace isolens {

struct Flag {
  /// The name has no dashes before it.
  std::string_view name;
  /// This shows how the value is written, as in "FILE.png". It is empty for a switch.
  std::string_view form;
  std::string_view help;
};

}  // namespace isolens
