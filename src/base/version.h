#pragma once

#include <string_view>

namespace isolens {

/// As in "1.2.3".
std::string_view program_version();

/// Goes up whenever some scene's pixels change, so that a failed image test can name that as a cause.
inline constexpr int renderer_version = 1;

}  // namespace isolens
