#include "gui/state/recent_files.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "gui/state/state_file.h"

namespace isolens::gui {
namespace {

constexpr std::string_view store_name = "recent-files-1";
// After the header, each path ends with a zero byte: the one byte that no path holds.
constexpr std::string_view header = "isolens recent files 1\n";

/// Returns an empty path for damaged text, since on Windows a path can only be made of valid UTF-8.
std::filesystem::path path_from(const std::string& text) {
  try {
    return text;
  } catch (const std::filesystem::filesystem_error&) {
    return {};
  }
}

}  // namespace

RecentFiles::RecentFiles(const std::filesystem::path& folder) {
  if (!folder.empty()) store_ = folder / store_name;
  load();
}

void RecentFiles::add(std::filesystem::path file) {
  load();  // Another window may have added some.
  std::erase(files_, file);
  files_.insert(files_.begin(), std::move(file));
  files_.resize(std::min(files_.size(), limit));
  save();
}

void RecentFiles::clear() {
  files_.clear();
  save();
}

void RecentFiles::load() {
  const std::optional<std::string> stored = read_state_file(store_, header);
  if (!stored) return;
  const std::string& content = *stored;
  files_.clear();
  size_t start = 0;
  for (size_t end = content.find('\0', start); end != std::string::npos && files_.size() < limit;
       end = content.find('\0', start)) {
    if (std::filesystem::path file = path_from(content.substr(start, end - start)); file.is_absolute())
      files_.push_back(std::move(file));
    start = end + 1;
  }
}

void RecentFiles::save() const {
  std::string content(header);
  for (const auto& file : files_) content += file.string() + '\0';
  write_state_file(store_, content);
}

}  // namespace isolens::gui
