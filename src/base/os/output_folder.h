#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace isolens::os {

/// The folder is written under a temporary name beside `path`, and is removed unless it is committed. Throws
/// OutputError.
class OutputFolder {
 public:
  explicit OutputFolder(const std::filesystem::path& path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& temporary() const { return temporary_; }
  /// Writes a file within it, and any folders on the way. Returns its size. Any thread may call it.
  size_t write(const std::string& name, std::span<const std::byte> bytes) const;
  /// Takes the place of whatever has the name, which is removed only afterwards.
  void commit();

 private:
  void check(const std::error_code& error) const;

  std::string shown_path_;
  std::filesystem::path target_, temporary_;
};

}  // namespace isolens::os
