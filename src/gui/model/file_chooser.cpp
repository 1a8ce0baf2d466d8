#include "gui/model/file_chooser.h"

#include <algorithm>

#include "core/os/user_folders.h"
#include "gui/model/text.h"
#include "io/formats.h"

namespace isolens::gui {
namespace {

namespace fs = std::filesystem;

/// With no "..", and no slash at the end. Links are followed only where ".." makes it matter.
fs::path tidy(const fs::path& folder) {
  std::error_code error;
  const bool goes_up = std::ranges::find(folder, fs::path("..")) != folder.end();
  fs::path result = goes_up ? fs::weakly_canonical(folder, error) : folder;
  result = (error ? folder : result).lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

/// Zero when there is no slash.
size_t start_of_name(const std::string& typed) { return typed.rfind('/') + 1; }

FolderEntry describe(const fs::directory_entry& entry) {
  std::error_code error;
  FolderEntry described{.name = entry.path().filename().string()};
  if (entry.is_directory(error)) {
    described.kind = FolderEntry::Kind::folder;
    return described;
  }
  if (has_volume_extension(entry.path())) described.kind = FolderEntry::Kind::volume;
  if (const uint64_t bytes = entry.file_size(error); !error) described.bytes = bytes;
  return described;
}

}  // namespace

void FileChooser::go_to(const fs::path& folder) {
  current_folder_ = tidy(folder);
  typed_.clear();
  list(current_folder_);
  filter("");
}

void FileChooser::go_up() { go_to(listed_folder_.parent_path()); }

void FileChooser::type(const std::string& text) {
  typed_ = text;
  const std::string folder_text = typed_.substr(0, start_of_name(typed_));
  const fs::path folder = tidy(folder_text.starts_with("~/") ? os::home_folder() / folder_text.substr(2)
                                                             : current_folder_ / folder_text);
  if (folder != listed_folder_) list(folder);
  filter(typed_.substr(folder_text.size()));
}

void FileChooser::move_selection(int rows) {
  if (rows_.empty()) return;
  const auto from = selected_ ? static_cast<ptrdiff_t>(*selected_) : -1;
  selected_ = static_cast<size_t>(std::clamp<ptrdiff_t>(from + rows, 0, std::ssize(rows_) - 1));
}

std::string FileChooser::completion() const {
  if (!selected_) return typed_;
  const FolderEntry& row = rows_[*selected_];
  return typed_.substr(0, start_of_name(typed_)) + row.name +
         (row.kind == FolderEntry::Kind::folder ? "/" : "");
}

std::optional<fs::path> FileChooser::accept() {
  const std::string name = selected_ ? rows_[*selected_].name : typed_.substr(start_of_name(typed_));
  fs::path chosen = listed_folder_ / name;
  std::error_code error;
  if (!name.empty() && !fs::is_directory(chosen, error)) return chosen;
  go_to(chosen);
  return std::nullopt;
}

void FileChooser::list(const fs::path& folder) {
  listed_folder_ = folder;
  entries_.clear();
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    entries_.push_back(describe(*entry));
  }
  error_ = error ? error.message() : "";
  std::ranges::sort(entries_, [](const FolderEntry& a, const FolderEntry& b) {
    return a.kind != b.kind ? a.kind < b.kind : naturally_before(a.name, b.name);
  });
}

void FileChooser::filter(const std::string& part_of_name) {
  rows_.clear();
  selected_.reset();
  if (part_of_name == "..") return;
  const std::string wanted = ascii_lower_case(part_of_name);
  // The very name is selected before one that starts with it, and that before one that only holds it.
  int best_match = 0;
  for (const FolderEntry& entry : entries_) {
    if (entry.name.starts_with('.') && !wanted.starts_with('.')) continue;
    const size_t found_at = ascii_lower_case(entry.name).find(wanted);
    if (found_at == std::string::npos) continue;
    const int match = 1 + (found_at == 0 ? 1 : 0) + (entry.name == part_of_name ? 1 : 0);
    if (!wanted.empty() && match > best_match) {
      best_match = match;
      selected_ = rows_.size();
    }
    rows_.push_back(entry);
  }
}

}  // namespace isolens::gui
