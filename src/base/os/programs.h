// Where programs lie.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace isolens::os {

/// Returns the program or the Python module that this code is part of, or an empty path.
std::filesystem::path own_file();

/// Returns the file in `folder` that would run under this name, if there is one.
std::optional<std::filesystem::path> program_in(const std::filesystem::path& folder, std::string_view name);

}  // namespace isolens::os
