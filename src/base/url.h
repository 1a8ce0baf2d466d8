#pragma once

#include <string_view>

#include "base/lower_case.h"

namespace isolens {

/// Whether an input names something on a web server, and so is no path.
inline bool is_url(std::string_view input) {
  const std::string scheme = lower_case(input.substr(0, input.find("://")));
  return scheme.size() < input.size() && (scheme == "http" || scheme == "https");
}

}  // namespace isolens
