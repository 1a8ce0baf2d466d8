#pragma once

namespace isolens::os {

/// With this, code that differs between systems is still compiled on both.
#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

}  // namespace isolens::os
