#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/os/platform.h"

namespace isolens {

/// What is quoted for Windows suits PowerShell, and cmd too unless it holds one of $ ` " % or a curly quote.
enum class Shell : uint8_t { posix, windows };

/// Quotes a text, if need be, so that the shell hands it to a program as one argument.
std::string shell_word(std::string_view word, Shell shell = os::is_windows ? Shell::windows : Shell::posix);

}  // namespace isolens
