#pragma once

#include <span>
#include <string>
#include <string_view>

namespace isolens {

/// Returns the first of `words` with the least edit distance from `typed`. Case is ignored.
std::string nearest_word(std::string_view typed, std::span<const std::string> words);

}  // namespace isolens
