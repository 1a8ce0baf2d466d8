#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace isolens::os {

/// A stamp changes when its file or folder is written to, replaced or removed. That of a missing file is all
/// zero.
struct FileStamp {
  uint64_t identity = 0;
  uint64_t size = 0;
  /// This is the time of the last change of status. Unlike the time of modification, no copy or archive can
  /// set it back.
  std::chrono::system_clock::time_point changed;

  bool operator==(const FileStamp&) const = default;
};

/// Follows symbolic links.
FileStamp stamp_of(const std::filesystem::path& path);

}  // namespace isolens::os
