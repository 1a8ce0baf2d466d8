#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "base/os/file_stamp.h"
#include "base/os/unclosed_writes.h"
#include "base/progress.h"
#include "gui/jobs/background_job.h"
#include "volume/volume.h"

namespace isolens::gui {

/// Decides when one volume's files have changed and are whole again. It looks at their stamps, since network
/// file systems give no word of what another machine writes.
class VolumeWatch {
 public:
  /// How long the files must have been left alone.
  static constexpr double rest_seconds = 0.25;
  /// The same, when they hold less than before: a folder or a series may be whole after each slice or frame.
  static constexpr double shrunken_rest_seconds = 3;
  /// Files that have had no such rest for `patience_seconds` are read in any pause as long as this.
  static constexpr double pause_seconds = 0.02;
  static constexpr double patience_seconds = 1;

  /// `start` is when the volume began to load.
  VolumeWatch(const Volume& volume, std::chrono::system_clock::time_point start);

  /// Whether the files differ from those that were last read or tried, and now is the time to read them.
  bool has_changed(double now);
  /// The files keep changing, and only frequent looks will find a pause.
  bool awaits_pause() const { return state_ == State::awaiting_pause; }
  /// Null when they cannot be read, or changed meanwhile.
  std::shared_ptr<const Volume> read(Progress& progress);
  /// The newest volume was read in a mere pause, or before its writer had closed it. Once that is over, the
  /// files count as changed.
  bool may_be_partial() const { return may_be_partial_; }

 private:
  using Stamps = std::vector<os::FileStamp>;

  enum class State : uint8_t { usual, awaiting_pause, in_pause };

  Stamps look();
  bool is_in_pause() const { return state_ == State::in_pause; }

  std::shared_ptr<const Volume> description_;
  std::chrono::system_clock::time_point start_;
  std::vector<std::filesystem::path> files_, folders_;
  Stamps folder_stamps_, seen_, tried_;
  std::optional<double> seen_since_, restless_since_;
  State state_ = State::usual;
  size_t loaded_files_ = 0;
  os::UnclosedWrites writes_;
  bool awaits_close_ = false;
  bool may_be_partial_ = false;
};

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
  void follow(const std::vector<std::shared_ptr<const Volume>>& volumes,
              std::chrono::system_clock::time_point start);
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
    /// Only the thread uses these two.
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
