#pragma once

#include <filesystem>

namespace isolens::os {

/// Empty when the user has none.
std::filesystem::path home_folder();

/// Where isolens keeps history between runs. It may not exist yet. Empty when there is no such place.
std::filesystem::path state_folder();

}  // namespace isolens::os
