#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace isolens::gui {

struct FolderEntry {
  /// The kinds are listed in this order.
  enum class Kind : uint8_t { folder, wanted, other };

  std::string name;
  Kind kind = Kind::other;
  std::optional<uint64_t> bytes;
};

struct FileFilter {
  /// The files that are wanted, in lower case and with their dots. With none, whatever isolens opens.
  std::vector<std::string> extensions;
  /// The typed name is then taken as it is, and gets the first extension unless it has one of them.
  bool is_saving = false;
};

/// The last extensions of whatever isolens opens, for a dialog that can tell files apart by nothing else.
std::vector<std::string> openable_extensions();

/// Returns an empty path if the working directory has been removed.
std::filesystem::path working_folder();
/// The folder that holds `source` if that is a file or a folder, and otherwise the working directory.
std::filesystem::path folder_beside(const std::string& source);

/// Tries to make a file in `folder`. Returns why that fails, or nothing if it works.
std::string why_not_writable(std::filesystem::path folder);

/// The logic of the file dialog. Typed text is a path from the current folder: the part up to its last
/// slash picks the folder to list, and the rest filters the list or, when saving, is the name.
class FileChooser {
 public:
  explicit FileChooser(FileFilter filter = {}) : filter_(std::move(filter)) {}

  /// Clears the typed text, except for the name when saving.
  void go_to(const std::filesystem::path& folder);
  void go_up();
  void type(const std::string& text);

  /// Sets the name to save under, until another is typed.
  void suggest(const std::string& name);
  std::string extension() const;
  void set_extension(const std::string& extension);

  /// When saving, a file's row gives the name.
  void select(size_t row);
  void move_selection(int rows);
  /// Returns the typed text, extended to the selected row.
  std::string completion() const;
  /// Enters the chosen folder, or returns the chosen file, which need not exist.
  std::optional<std::filesystem::path> accept();
  /// The selected row if it is a folder, and otherwise the folder that is listed.
  std::filesystem::path chosen_folder() const;

  const std::string& typed() const { return typed_; }
  const std::filesystem::path& listed_folder() const { return listed_folder_; }
  std::span<const FolderEntry> rows() const { return rows_; }
  std::optional<size_t> selected() const { return selected_; }
  /// Says why the folder cannot be listed, or is empty.
  const std::string& error() const { return error_; }

 private:
  bool is_wanted(const std::filesystem::path& file) const;
  std::string typed_name() const;
  void list(const std::filesystem::path& folder);
  void filter(const std::string& part_of_name);

  FileFilter filter_;
  std::string suggested_;
  std::filesystem::path current_folder_;
  std::filesystem::path listed_folder_;
  std::string typed_;
  std::vector<FolderEntry> entries_;
  std::vector<FolderEntry> rows_;
  std::optional<size_t> selected_;
  std::string error_;
};

}  // namespace isolens::gui
