// What std::filesystem does not do well enough on every system.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

#include "base/os/platform.h"

namespace isolens::os {

/// Replaces any file of the new name. On Windows it waits up to two seconds for other programs to let go.
std::error_code rename(const std::filesystem::path& from, const std::filesystem::path& to);

/// MinGW's std::filesystem would take \\server\share for a folder of the current drive, so such paths are
/// refused.
inline bool names_a_share(const std::filesystem::path& path) {
  return is_windows && path.native().size() > 1 && path.string().find_first_not_of("\\/") > 1;
}

inline constexpr std::string_view share_advice =
    "a network share needs a drive letter; map it to one, such as S:";

}  // namespace isolens::os
