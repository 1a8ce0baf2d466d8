#pragma once

#include <atomic>
#include <thread>

#include "base/bad_data.h"
#include "tests/gui/opened.h"

namespace isolens::gui {

/// Gives a sample's voxels as a file that is read on demand would, and lets a test watch, delay and fail the
/// reads.
class WatchedSource final : public VoxelSource {
 public:
  explicit WatchedSource(std::shared_ptr<const Volume> sample)
      : VoxelSource(*sample), sample_(std::move(sample)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    ++reads;
    if (std::this_thread::get_id() == watched_thread) ++reads_on_watched_thread;
    is_stalled.wait(true);
    if (has_changed) throw BadData("it has changed");
    sample_->read_box(frame, box, destination, progress);
  }
  bool is_on_demand() const override { return true; }

  void resume() {
    is_stalled = false;
    is_stalled.notify_all();
  }

  std::atomic<std::thread::id> watched_thread;
  std::atomic<bool> is_stalled = false;
  std::atomic<bool> has_changed = false;
  mutable std::atomic<int> reads = 0;
  mutable std::atomic<int> reads_on_watched_thread = 0;

 private:
  std::shared_ptr<const Volume> sample_;
};

struct OnDemand {
  explicit OnDemand(const std::string& name) {
    const std::shared_ptr<const Volume> sample = opened(name);
    source = std::make_shared<WatchedSource>(sample);
    volume = std::make_shared<Volume>(VolumeInfo(*sample), source);
  }

  std::shared_ptr<WatchedSource> source;
  std::shared_ptr<const Volume> volume;
};

}  // namespace isolens::gui
