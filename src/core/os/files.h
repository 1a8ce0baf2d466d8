// Files, with the system's own words for what went wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace isolens::os {

/// A regular file. Failures throw std::system_error, whose code gives the cause.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// As it was when the file was opened.
  uint64_t size() const { return size_; }
  /// Returns how many bytes were read, which is fewer than asked for only at the end of the file.
  size_t read_at(uint64_t offset, std::span<std::byte> bytes) const;

 private:
  int descriptor_;
  uint64_t size_ = 0;
};

/// Written under a temporary name beside `path`, and removed unless it is committed. Throws OutputError.
/// A symbolic link is followed; a pipe or a device cannot be replaced, and is written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Replaces whatever has the name, in one step.
  void commit();

 private:
  [[noreturn]] void fail(int error_number) const;

  std::filesystem::path shown_path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

/// Creates an empty file, unless the name is taken. Of several callers only one succeeds. Throws OutputError.
bool claim_file_name(const std::filesystem::path& path);

}  // namespace isolens::os
