// Some formats are not read from front to back. Failures throw BadData.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "base/os/files.h"
#include "io/streams/source.h"

namespace isolens {

/// Inflates the rest of a gzipped file into memory, though not much more than `size` bytes of it.
std::string inflate_rest(Source& source, uint64_t size = UINT64_MAX);

/// Any thread can read this file at any place. A gzipped one is inflated into memory as far as it is read.
class RandomAccess {
 public:
  RandomAccess(const std::filesystem::path& path, Progress& progress);

  /// The size is exact for a plain file, and otherwise an upper bound.
  uint64_t max_size() const { return max_size_; }
  bool is_plain_file() const { return plain_.has_value(); }
  /// Returns fewer bytes than asked for only at the end.
  size_t read_at(uint64_t offset, std::span<std::byte> bytes);
  /// Checks any checksum, once all that is needed has been read.
  void finish();

 private:
  uint64_t max_size_ = 0;
  std::optional<os::InputFile> plain_;
  std::optional<Source> gzipped_;
  std::mutex mutex_;
  std::string inflated_;
};

}  // namespace isolens
