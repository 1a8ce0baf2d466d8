#pragma once

#include <string_view>

namespace isolens {

struct Flag {
  /// Without its dashes.
  std::string_view name;
  /// How the value is written, such as "FILE.png"; empty for a switch.
  std::string_view form;
  std::string_view help;
};

}  // namespace isolens
