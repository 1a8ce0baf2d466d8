#include "gui/model/recent_files.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "core/errors.h"
#include "core/os/files.h"

namespace isolens::gui {
namespace {

// The version is in the store's name too, so that releases with different layouts leave each other's alone.
constexpr std::string_view store_name = "recent-files-1";
// After the header, each path ends with a zero byte: the one byte that no path holds.
constexpr std::string_view header = "isolens recent files 1\n";
constexpr size_t largest_store = 1 << 16;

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
  std::string content(largest_store, '\0');
  try {
    content.resize(os::InputFile(store_).read_at(0, std::as_writable_bytes(std::span(content))));
  } catch (const std::exception&) {
    return;
  }
  if (!content.starts_with(header)) return;
  files_.clear();
  size_t start = header.size();
  for (size_t end = content.find('\0', start); end != std::string::npos && files_.size() < limit;
       end = content.find('\0', start)) {
    const std::filesystem::path file = content.substr(start, end - start);
    if (file.is_absolute()) files_.push_back(file);
    start = end + 1;
  }
}

void RecentFiles::save() const {
  if (store_.empty()) return;
  std::string content(header);
  for (const auto& file : files_) content += file.string() + '\0';
  std::error_code ignored;
  std::filesystem::create_directories(store_.parent_path(), ignored);
  try {
    os::OutputFile output(store_);
    output.write(content);
    output.commit();
  } catch (const OutputError&) {
    return;  // A read-only home is no reason to interrupt anyone.
  }
}

}  // namespace isolens::gui
