// A Zarr store holds its metadata and its chunks under keys such as "0/c/1/2/3". Failures throw BadData.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/os/files.h"

namespace isolens::zarr {

/// Joins two parts of a key. The second comes from the store's own metadata, and may not lead out of the first.
std::string joined_key(const std::string& group, std::string_view child);

/// Any thread may call it.
class Store {
 public:
  explicit Store(const std::filesystem::path& folder) : folder_(std::filesystem::absolute(folder)) {}

  std::filesystem::path path_of(const std::string& key) const { return folder_ / key; }
  /// Returns null only if the store has no such key. One that is there but cannot be read is an error.
  std::unique_ptr<os::InputFile> open(const std::string& key) const;
  /// Lists the groups and arrays that may lie directly in a group, in order.
  std::vector<std::string> children_of(const std::string& group) const;

 private:
  std::filesystem::path folder_;
};

/// Throws unless the file has all of these bytes.
std::vector<std::byte> read_range(const os::InputFile& file, uint64_t offset, uint64_t size);

}  // namespace isolens::zarr
