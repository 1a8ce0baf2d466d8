#pragma once

#include <string>
#include <string_view>

namespace isolens {

/// Changes A to Z alone, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

}  // namespace isolens
