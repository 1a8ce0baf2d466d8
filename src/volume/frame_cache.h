#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>

#include "volume/voxel_source.h"

namespace isolens {

/// Keeps the frames of one volume that had to be read or gathered. It knows every frame that somebody still
/// holds, and itself holds the most recent: one, or as many as fit a small budget. Any thread may call it.
class FrameCache {
 public:
  struct Key {
    uint64_t revision = 0;
    uint64_t index = 0;

    auto operator<=>(const Key&) const = default;
  };

  /// The default lets a few small frames be shown by turns, and keeps a series of any length cheap to hold.
  explicit FrameCache(size_t most_kept_bytes = size_t{8} << 20) : most_kept_bytes_(most_kept_bytes) {}

  /// Returns null unless the frame is in memory. It never waits for a read.
  SharedBytes find(const Key& key);
  /// Calls `read` unless the frame is in memory. Threads that want one frame at once share one read.
  SharedBytes get(const Key& key, size_t frame_size, const Progress& progress,
                  const std::function<SharedBytes()>& read);

 private:
  void keep_newest(size_t count);

  size_t most_kept_bytes_;
  /// It is held during a read, unlike `mutex_`, which guards the members below it.
  std::timed_mutex reading_;
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const std::byte[]>> alive_;
  /// The newest comes first.
  std::list<SharedBytes> kept_;
};

}  // namespace isolens
