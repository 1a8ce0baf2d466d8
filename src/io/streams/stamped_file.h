#pragma once

#include <filesystem>
#include <span>

#include "base/os/file_stamp.h"

namespace isolens {

/// A file as it was at one moment, for reads that come long after. It is opened anew for each read, since a
/// series may have more files than a process can keep open. Any thread may call it. Failures throw BadData.
class StampedFile {
 public:
  explicit StampedFile(const std::filesystem::path& path);

  /// Throws if the file has been written to, replaced or removed. Call it after reading, so that it also sees
  /// a write that came during the read.
  void require_unchanged() const;
  /// Fills `bytes` with what the file held at that moment, or throws.
  void read_at(uint64_t offset, std::span<std::byte> bytes) const;

 private:
  /// It is absolute, so that a change of the working folder does no harm.
  std::filesystem::path path_;
  os::FileStamp stamp_;
};

}  // namespace isolens
