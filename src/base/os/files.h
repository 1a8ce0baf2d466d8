// Reads and writes files. Errors give the system's own words for what went wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "base/os/interrupts.h"

namespace isolens::os {

/// Reads a regular file. Failures throw BadData.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Returns the size that the file had when it was opened.
  uint64_t size() const { return size_; }
  /// Returns how many bytes were read, which is fewer than asked for only at the end of the file.
  size_t read_at(uint64_t offset, std::span<std::byte> bytes) const;

 private:
  int descriptor_;
  uint64_t size_ = 0;
};

/// The file is written under a temporary name beside `path`, and is removed unless it is committed. A
/// missing folder is made. Throws OutputError.
class OutputFile {
 public:
  /// `replace` follows a symbolic link, and writes straight into a pipe or a device.
  enum class Mode : uint8_t { replace, add };

  explicit OutputFile(const std::filesystem::path& path, Mode mode = Mode::replace);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// In Mode::replace, this takes the place of whatever has the name, in one step.
  void commit();
  /// In Mode::add, this takes a name in the same folder, unless it is taken. Of racing callers only one
  /// succeeds.
  bool commit_if_free(const std::filesystem::path& path);

 private:
  void create_temporary();
  void adopt_temporary(std::filesystem::path name);
  void close();
  [[noreturn]] void fail(int error_number) const;

  std::filesystem::path shown_path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::optional<RemovedOnInterrupt> guard_;
  int descriptor_ = -1;
};

/// Writes a whole OutputFile at once.
inline void write_file(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace isolens::os
