#pragma once

#include <filesystem>
#include <vector>

namespace isolens::gui {

/// The files opened last, newest first. A store that is corrupt or cannot be written costs only the history.
class RecentFiles {
 public:
  static constexpr size_t limit = 12;

  /// With an empty `folder` nothing is stored.
  explicit RecentFiles(const std::filesystem::path& folder);

  /// `file` is absolute.
  void add(std::filesystem::path file);
  void clear();
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  void load();
  void save() const;

  std::filesystem::path store_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace isolens::gui
