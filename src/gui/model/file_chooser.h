#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace isolens::gui {

struct FolderEntry {
  /// In the order in which they are listed.
  enum class Kind : uint8_t { folder, volume, other };

  std::string name;
  Kind kind = Kind::other;
  std::optional<uint64_t> bytes;
};

/// The file browser without its looks. Typed text is a path from the current folder: the part up to its last
/// slash picks the folder to list, and the rest filters the list.
class FileChooser {
 public:
  /// Clears the typed text.
  void go_to(const std::filesystem::path& folder);
  void go_up();
  void type(const std::string& text);

  void select(size_t row) { selected_ = row; }
  void move_selection(int rows);
  /// The typed text, extended to the selected row.
  std::string completion() const;
  /// Enters the chosen folder, or returns the chosen file, which need not exist.
  std::optional<std::filesystem::path> accept();

  const std::string& typed() const { return typed_; }
  const std::filesystem::path& listed_folder() const { return listed_folder_; }
  std::span<const FolderEntry> rows() const { return rows_; }
  std::optional<size_t> selected() const { return selected_; }
  /// Why the folder cannot be listed; otherwise empty.
  const std::string& error() const { return error_; }

 private:
  void list(const std::filesystem::path& folder);
  void filter(const std::string& part_of_name);

  std::filesystem::path current_folder_;
  std::filesystem::path listed_folder_;
  std::string typed_;
  std::vector<FolderEntry> entries_;
  std::vector<FolderEntry> rows_;
  std::optional<size_t> selected_;
  std::string error_;
};

}  // namespace isolens::gui
