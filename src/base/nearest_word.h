#pragma once

#include <span>
#include <string>
#include <string_view>

namespace isolens {

/// The first of `words` that the fewest changed, added or dropped letters make of `typed`. Case is ignored.
std::string nearest_word(std::string_view typed, std::span<const std::string> words);

}  // namespace isolens
