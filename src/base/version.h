#pragma once

#include <string_view>

namespace isolens {

/// Returns a text such as "1.2.3".
std::string_view program_version();

/// This goes up whenever some scene's pixels change, and scene/corrections.cpp says which scenes those are.
inline constexpr int renderer_version = 2;

}  // namespace isolens
