#include "volume/frame_cache.h"

#include <algorithm>
#include <chrono>

namespace isolens {
namespace {

/// A thread that waits for another's read looks this often whether it was cancelled.
constexpr std::chrono::milliseconds cancel_interval(20);

}  // namespace

SharedBytes FrameCache::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = alive_.find(key);
  return found == alive_.end() ? nullptr : found->second.lock();
}

void FrameCache::keep_newest(size_t count) {
  const std::scoped_lock lock(mutex_);
  kept_.resize(std::min(kept_.size(), count));
  std::erase_if(alive_, [](const auto& entry) { return entry.second.expired(); });
}

SharedBytes FrameCache::get(const Key& key, size_t frame_size, const Progress& progress,
                            const std::function<SharedBytes()>& read) {
  if (SharedBytes bytes = find(key)) return bytes;
  std::unique_lock reading(reading_, std::defer_lock);
  while (!reading.try_lock_until(std::chrono::system_clock::now() + cancel_interval)) progress.check();
  if (SharedBytes bytes = find(key)) return bytes;

  // Room is made first, so that the old frame and the new one are never both held for the cache's sake.
  keep_newest(std::max<size_t>(most_kept_bytes_ / frame_size, 1) - 1);
  SharedBytes bytes = read();
  const std::scoped_lock lock(mutex_);
  alive_[key] = kept_.emplace_front(bytes);
  return bytes;
}

}  // namespace isolens
