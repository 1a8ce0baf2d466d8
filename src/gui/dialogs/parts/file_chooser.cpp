#include "gui/dialogs/parts/file_chooser.h"

#include <algorithm>

#include "base/errors.h"
#include "base/os/files.h"
#include "base/os/user_folders.h"
#include "gui/common/text.h"
#include "io/decode/text.h"
#include "io/open/file_order.h"
#include "io/open/formats.h"

namespace isolens::gui {
namespace {

namespace fs = std::filesystem;

/// Removes any ".." and a final slash. Links are followed only where ".." makes it matter.
fs::path tidy(const fs::path& folder) {
  std::error_code error;
  const bool goes_up = std::ranges::find(folder, fs::path("..")) != folder.end();
  fs::path result = goes_up ? fs::weakly_canonical(folder, error) : folder;
  result = (error ? folder : result).lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

/// Returns zero if there is no slash.
size_t start_of_name(const std::string& typed) { return typed.rfind('/') + 1; }

FolderEntry describe(const fs::directory_entry& entry, bool is_wanted) {
  std::error_code error;
  FolderEntry described{.name = entry.path().filename().string()};
  if (entry.is_directory(error)) {
    described.kind = FolderEntry::Kind::folder;
    return described;
  }
  if (is_wanted) described.kind = FolderEntry::Kind::wanted;
  if (const uint64_t bytes = entry.file_size(error); !error) described.bytes = bytes;
  return described;
}

}  // namespace

std::vector<std::string> openable_extensions() {
  std::vector<std::string> extensions{".gz", ".bz2", ".json", ".png"};
  for (const Format& format : volume_formats()) {
    for (const std::string_view extension : split_words(format.extensions))
      extensions.emplace_back(extension);
  }
  return extensions;
}

fs::path working_folder() {
  std::error_code error;
  return fs::current_path(error);
}

fs::path folder_beside(const std::string& source) {
  std::error_code error;
  const fs::path file = fs::absolute(source, error);
  if (!error && fs::exists(file, error)) return tidy(file).parent_path();
  const fs::path working = working_folder();
  return working.empty() ? "/" : working;
}

std::string why_not_writable(fs::path folder) {
  std::error_code error;
  // Saving makes the folders that are missing.
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, error)) return "A part of this path is a file, and not a folder.";
  try {
    const os::OutputFile never_committed(folder / "trial", os::OutputFile::Mode::add);
    return {};
  } catch (const OutputError& refusal) {
    const std::string message = refusal.what();
    return "Nothing can be saved in this folder" + message.substr(message.rfind(':')) + ".";
  }
}

void FileChooser::go_to(const fs::path& folder) {
  std::error_code error;
  const bool names_a_folder = fs::is_directory(listed_folder_ / typed_name(), error);
  typed_ = filter_.is_saving && !names_a_folder ? typed_name() : suggested_;
  current_folder_ = tidy(folder);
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
  filter(filter_.is_saving ? "" : typed_name());
}

void FileChooser::suggest(const std::string& name) {
  suggested_ = name;
  type(name);
}

std::string FileChooser::extension() const {
  for (const std::string& name : {typed_name(), suggested_}) {
    if (is_wanted(name)) return lower_case(fs::path(name).extension().string());
  }
  return filter_.extensions.empty() ? "" : filter_.extensions.front();
}

void FileChooser::set_extension(const std::string& extension) {
  const auto swapped = [&](const std::string& name) {
    return (is_wanted(name) ? name.substr(0, name.rfind('.')) : name) + extension;
  };
  suggested_ = swapped(suggested_);
  type(typed_name().empty() ? typed_ + suggested_ : swapped(typed_));
}

void FileChooser::select(size_t row) {
  selected_ = row;
  if (filter_.is_saving && rows_[row].kind != FolderEntry::Kind::folder) typed_ = completion();
}

void FileChooser::move_selection(int rows) {
  if (rows_.empty()) return;
  const auto from = selected_ ? static_cast<ptrdiff_t>(*selected_) : -1;
  select(static_cast<size_t>(std::clamp<ptrdiff_t>(from + rows, 0, std::ssize(rows_) - 1)));
}

std::string FileChooser::completion() const {
  const std::string name = typed_name();
  const auto continues_name = [&](const FolderEntry& row) {
    return !name.empty() && row.name.starts_with(name);
  };
  const auto row = selected_ ? rows_.begin() + static_cast<ptrdiff_t>(*selected_)
                             : std::ranges::find_if(rows_, continues_name);
  if (row == rows_.end()) return typed_;
  return typed_.substr(0, start_of_name(typed_)) + row->name +
         (row->kind == FolderEntry::Kind::folder ? "/" : "");
}

std::optional<fs::path> FileChooser::accept() {
  const std::string name = selected_ ? rows_[*selected_].name : typed_name();
  fs::path chosen = listed_folder_ / name;
  std::error_code error;
  if (name.empty() || fs::is_directory(chosen, error)) {
    go_to(chosen);
    return std::nullopt;
  }
  if (filter_.is_saving && !is_wanted(chosen)) chosen += extension();
  return chosen;
}

fs::path FileChooser::chosen_folder() const {
  const bool is_selected = selected_ && rows_[*selected_].kind == FolderEntry::Kind::folder;
  return is_selected ? listed_folder_ / rows_[*selected_].name : listed_folder_;
}

bool FileChooser::is_wanted(const fs::path& file) const {
  if (filter_.extensions.empty()) {
    // A scene is JSON, or lies inside a picture.
    const std::string extension = lower_case(file.extension().string());
    return has_volume_extension(file) || extension == ".json" || extension == ".png";
  }
  return std::ranges::count(filter_.extensions, lower_case(file.extension().string())) > 0;
}

std::string FileChooser::typed_name() const { return typed_.substr(start_of_name(typed_)); }

void FileChooser::list(const fs::path& folder) {
  listed_folder_ = folder;
  entries_.clear();
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    entries_.push_back(describe(*entry, is_wanted(entry->path())));
  }
  error_ = error ? error.message() : "";
  std::ranges::sort(entries_, [](const FolderEntry& a, const FolderEntry& b) {
    return a.kind != b.kind ? a.kind < b.kind : is_naturally_before(a.name, b.name);
  });
}

void FileChooser::filter(const std::string& part_of_name) {
  rows_.clear();
  selected_.reset();
  if (part_of_name == "..") return;
  const std::string wanted = lower_case(part_of_name);
  // The very name is selected before one that starts with it, and that before one that only holds it.
  int best_match = 0;
  for (const FolderEntry& entry : entries_) {
    if (entry.name.starts_with('.') && !wanted.starts_with('.')) continue;
    const size_t found_at = lower_case(entry.name).find(wanted);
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
