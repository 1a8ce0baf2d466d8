#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace isolens::test {

/// Tells whether the program that a test starts is the one for Windows, as in scripts/test-under-wine.
inline bool tests_windows_program() { return std::getenv("ISOLENS_WINDOWS_PROGRAM") != nullptr; }

/// Returns an absolute path as that program spells it. Under Wine, the drive Z is the root.
inline std::string as_program_spells(const std::filesystem::path& path) {
  std::string text = path.string();
  if (!tests_windows_program()) return text;
  std::ranges::replace(text, '/', '\\');
  return "Z:" + text;
}

}  // namespace isolens::test
