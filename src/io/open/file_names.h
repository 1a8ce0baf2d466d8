#pragma once

#include <filesystem>
#include <string>

#include "io/decode/text.h"

namespace isolens {

inline bool has_gzip_extension(const std::filesystem::path& path) {
  return is_one_of(lower_case(path.extension().string()), ".gz .bz2");
}

inline std::filesystem::path without_gzip_extension(std::filesystem::path path) {
  while (has_gzip_extension(path)) path.replace_extension();
  return path;
}

/// Returns the extension before any ".gz" or ".bz2", in lower case, such as ".nii" for "Brain.NII.gz".
inline std::string format_extension(const std::filesystem::path& path) {
  return lower_case(without_gzip_extension(path).extension().string());
}

/// A path that the system will not tell about counts as missing.
inline bool path_exists(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace isolens
