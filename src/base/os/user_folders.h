#pragma once

#include <filesystem>

namespace isolens::os {

/// Returns an empty path when the user has none.
std::filesystem::path home_folder();

/// Returns where isolens keeps history between runs, or an empty path when there is no such place. The folder
/// may not exist yet.
std::filesystem::path state_folder();

}  // namespace isolens::os
