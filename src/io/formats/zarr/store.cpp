#include "io/formats/zarr/store.h"

#include <algorithm>

#include "base/os/files.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {

namespace fs = std::filesystem;

namespace {

class FolderStore final : public Store {
 public:
  explicit FolderStore(const fs::path& folder) : folder_(fs::absolute(folder)) {}

  std::optional<std::vector<std::byte>> get(const std::string& key, const Wanted& wanted,
                                            const Progress& /*progress*/) const override {
    if (lacks(key)) return std::nullopt;
    const os::InputFile file(folder_ / key);
    const auto [offset, size] = wanted.within(file.size());
    std::vector<std::byte> bytes(size);
    if (file.read_at(offset, bytes) < size) throw BadData("it was truncated while it was read");
    return bytes;
  }

  bool is_remote() const override { return false; }

  /// A link that leads nowhere, as git-annex leaves for what it has not fetched, is no empty chunk.
  bool lacks(const std::string& key) const override {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(folder_ / key, error);
    return status.type() == fs::file_type::not_found && error != std::errc::not_a_directory;
  }

  std::vector<std::string> children_of(const std::string& group) const override {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder_ / group, error), end; !error && entry != end;
         entry.increment(error)) {
      if (std::error_code ignored; entry->is_directory(ignored))
        names.push_back(entry->path().filename().string());
    }
    if (error) refuse("the group {} cannot be listed: {}", in_quotes(group), error.message());
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(name.size(), name); });
    return names;
  }

  std::shared_ptr<const StampedFile> stamp(const std::string& key, ReadRequest& request) const override {
    return request.stamp(folder_ / key);
  }

 private:
  fs::path folder_;
};

}  // namespace

std::string joined_key(const std::string& group, std::string_view child) {
  std::string key = group;
  const std::vector<std::string_view> parts = split_words(child, "/");
  if (child.starts_with('/') || child.find_first_of(std::string_view("\\:\0", 3)) != std::string_view::npos ||
      std::ranges::count(parts, "..") > 0)
    refuse("the path {} leads out of its group", in_quotes(child));
  for (const std::string_view part : parts) {
    if (part != ".") key.append(key.empty() ? "" : "/").append(part);
  }
  return key;
}

std::pair<uint64_t, uint64_t> Wanted::within(uint64_t length) const {
  if (is_whole() && length > size) refuse("it has {} bytes, which is past the limit of {}", length, size);
  if (is_whole()) return {0, length};
  const uint64_t first = kind == Kind::last ? length - std::min(length, size) : offset;
  if (first > length || size > length - first)
    refuse("it is truncated: it has {} bytes, and needs {} from byte {} on", length, size, first);
  return {first, size};
}

std::shared_ptr<const Store> folder_store(const fs::path& folder) {
  return std::make_shared<FolderStore>(folder);
}

}  // namespace isolens::zarr
