// A Zarr store holds its metadata and its chunks under keys such as "0/c/1/2/3". Failures throw BadData.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/open/read_request.h"

namespace isolens::zarr {

/// Joins two parts of a key. The second comes from the store's own metadata, and may not lead out of the
/// first.
std::string joined_key(const std::string& group, std::string_view child);

/// Says which bytes of a value are wanted.
struct Wanted {
  enum class Kind : uint8_t {
    /// All of them are wanted, and there may be no more than `size`.
    all,
    /// The same holds, but the key is only tried, so a server's refusal counts as its absence, and a server
    /// may send the bytes compressed.
    all_if_known,
    /// `size` bytes are wanted from `offset` on.
    range,
    /// The last `size` bytes are wanted.
    last,
  };

  Kind kind = Kind::all;
  uint64_t size = 0;
  uint64_t offset = 0;

  bool is_whole() const { return kind < Kind::range; }
  /// Returns the offset and the number of these bytes in a value of that length. Throws unless it has them.
  std::pair<uint64_t, uint64_t> within(uint64_t length) const;
};

/// Any thread may call it.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  /// Returns nothing only if the store has no such key. One that is there but cannot be read is an error.
  virtual std::optional<std::vector<std::byte>> get(const std::string& key, const Wanted& wanted,
                                                    const Progress& progress) const = 0;
  /// Whether its values are fetched from a server, where many requests should be under way at once.
  virtual bool is_remote() const = 0;
  /// Whether it is known, without a read, that neither the key nor any beneath it is there.
  virtual bool lacks(const std::string& /*key*/) const { return false; }
  /// Lists the groups and arrays that may lie directly in a group, in order. A server lists none.
  virtual std::vector<std::string> children_of(const std::string& /*group*/) const { return {}; }
  /// Returns the file of a key as it is now, if it has one.
  virtual std::shared_ptr<const StampedFile> stamp(const std::string& /*key*/,
                                                   ReadRequest& /*request*/) const {
    return nullptr;
  }
};

std::shared_ptr<const Store> folder_store(const std::filesystem::path& folder);
std::shared_ptr<const Store> http_store(const std::string& url);

}  // namespace isolens::zarr
