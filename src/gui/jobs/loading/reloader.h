#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "base/progress.h"
#include "gui/jobs/background_job.h"
#include "gui/jobs/loading/volume_watch.h"
#include "scene/scene.h"

namespace isolens::gui {

/// Reads the scene's volumes again when their files change, on a thread of its own. It wakes the window only
/// for a volume that is new, or has turned out to be whole. Its methods are for the window's thread.
class Reloader {
 public:
  struct Reload {
    std::shared_ptr<const Volume> stale, fresh;
    bool may_be_partial = false;
  };

  explicit Reloader(Wake wake);
  Reloader(const Reloader&) = delete;
  Reloader& operator=(const Reloader&) = delete;
  ~Reloader();

  /// Watches these and no others. Those that are new began to load at `start`.
  void follow(const std::vector<SceneSource>& sources, std::chrono::system_clock::time_point start);
  /// Each fresh volume is watched from then on.
  std::vector<Reload> take();
  /// Whether one of the watched volumes may have been read while it was half written.
  bool may_be_partial(const Volume& volume) const;

 private:
  struct Entry {
    Entry(const std::shared_ptr<const Volume>& watched, std::chrono::system_clock::time_point start)
        : volume(watched), watch(*watched, start) {}

    bool& newest_may_be_partial() { return fresh ? fresh_may_be_partial : volume_may_be_partial; }

    std::weak_ptr<const Volume> volume;
    std::shared_ptr<const Volume> fresh;
    bool volume_may_be_partial = false;
    bool fresh_may_be_partial = false;
    /// Only the reloader's thread uses `watch` and `has_looked`.
    VolumeWatch watch;
    bool has_looked = false;
    Progress progress;
  };

  void work();
  void reload(Entry& entry);
  void mark_newest(Entry& entry, bool may_be_partial);

  Wake wake_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::shared_ptr<Entry>> entries_;
  bool is_stopping_ = false;
  std::jthread thread_;
};

}  // namespace isolens::gui
