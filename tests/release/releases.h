#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace isolens::test::release {

/// This folder. Tests that were built elsewhere find it from the project's root, or by ISOLENS_RELEASE_DIR.
inline std::filesystem::path top_folder() {
  if (const char* given = std::getenv("ISOLENS_RELEASE_DIR")) return std::filesystem::absolute(given);
  if (std::filesystem::exists("tests/release/releases.h")) return std::filesystem::absolute("tests/release");
  return std::filesystem::path(__FILE__).parent_path();
}

/// The folder of each release that was recorded.
inline std::vector<std::filesystem::path> recorded_releases() {
  std::vector<std::filesystem::path> releases;
  std::error_code not_there;
  for (const std::filesystem::path& folder : std::filesystem::directory_iterator(top_folder(), not_there)) {
    if (std::filesystem::is_directory(folder / "recorded")) releases.push_back(folder);
  }
  std::ranges::sort(releases);
  return releases;
}

}  // namespace isolens::test::release
