#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace isolens::os {

/// Differs after a file or a folder was written to, replaced or removed. All zero for one that is not there.
struct FileStamp {
  uint64_t identity = 0;
  uint64_t size = 0;
  /// Unlike the time of modification, no copy or archive can set it back.
  std::chrono::system_clock::time_point changed;

  bool operator==(const FileStamp&) const = default;
};

/// Follows symbolic links.
FileStamp stamp_of(const std::filesystem::path& path);

}  // namespace isolens::os
