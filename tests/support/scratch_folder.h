#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace isolens::test {

/// A new, empty folder that goes away with its contents.
class ScratchFolder {
 public:
  ScratchFolder() {
    const auto parent = std::filesystem::canonical(std::filesystem::temp_directory_path());
    do {
      path_ = parent / ("isolens-test-" + std::to_string(std::random_device()()));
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

  /// Makes any folder on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes = {}) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    // Writing over a file makes some file systems wait for the disk.
    std::filesystem::remove(path_ / name);
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return (path_ / name).string();
  }

  /// Empty when there is no such file.
  std::string read(std::string_view name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

 private:
  std::filesystem::path path_;
};

}  // namespace isolens::test
