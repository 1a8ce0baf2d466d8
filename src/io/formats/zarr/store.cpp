#include "io/formats/zarr/store.h"

#include <algorithm>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {

namespace fs = std::filesystem;

std::string joined_key(const std::string& group, std::string_view child) {
  std::string key = group;
  const std::vector<std::string_view> parts = split_words(child, "/");
  if (child.starts_with('/') || child.find_first_of(std::string_view("\\:\0", 3)) != std::string_view::npos || std::ranges::count(parts, "..") > 0)
    refuse("the path {} leads out of its group", in_quotes(child));
  for (const std::string_view part : parts) {
    if (part != ".") key.append(key.empty() ? "" : "/").append(part);
  }
  return key;
}

std::unique_ptr<os::InputFile> Store::open(const std::string& key) const {
  // A link that leads nowhere, as git-annex leaves for what it has not fetched, is no empty chunk.
  std::error_code ignored;
  if (fs::symlink_status(path_of(key), ignored).type() == fs::file_type::not_found) return nullptr;
  return std::make_unique<os::InputFile>(path_of(key));
}

std::vector<std::string> Store::children_of(const std::string& group) const {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path_of(group), error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->is_directory(ignored)) names.push_back(entry->path().filename().string());
  }
  if (error) refuse("the group {} cannot be listed: {}", in_quotes(group), error.message());
  std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(name.size(), name); });
  return names;
}

std::vector<std::byte> read_range(const os::InputFile& file, uint64_t offset, uint64_t size) {
  if (offset > file.size() || size > file.size() - offset) refuse("it is truncated: it has {} bytes, and needs {} from byte {} on", file.size(), size, offset);
  std::vector<std::byte> bytes(size);
  if (file.read_at(offset, bytes) < size) throw BadData("it was truncated while it was read");
  return bytes;
}

}  // namespace isolens::zarr
