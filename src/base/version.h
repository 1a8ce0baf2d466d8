#pragma once

#include <string_view>

namespace isolens {

/// Returns a text such as "1.2.3".
std::string_view program_version();

/// This goes up whenever some scene's pixels change, so that a failed image test can name that as a cause.
inline constexpr int renderer_version = 1;

}  // namespace isolens
