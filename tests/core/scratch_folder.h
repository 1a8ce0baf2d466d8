#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

namespace isolens::test {

/// A new, empty folder that goes away with its contents.
class ScratchFolder {
 public:
  ScratchFolder() {
    do {
      path_ =
          std::filesystem::temp_directory_path() / ("isolens-test-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(path_));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  long entries() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const {
    // Writing over a file makes some file systems wait for the disk.
    std::filesystem::remove(path_ / name);
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return (path_ / name).string();
  }

  std::string read(std::string_view name) const {
    std::string bytes(std::filesystem::file_size(path_ / name), '\0');
    std::ifstream(path_ / name, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    return bytes;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace isolens::test
