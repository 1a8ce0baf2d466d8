#pragma once

#include <algorithm>
#include <limits>

namespace isolens::gui {

/// Decides how long the window may sleep. Times are in seconds.
class RedrawSchedule {
 public:
  static constexpr double never = std::numeric_limits<double>::infinity();

  /// Asks for a frame no later than `time`. It holds until the next frame, which must ask again if need be.
  void redraw_at(double time) { deadline_ = std::min(deadline_, time); }
  void redraw_until_settled() {
    frames_owed_ = frames_to_settle;
    settling_time_ = 0;
  }
  /// The frames that only settle the last one wait until `time`, or until the next change.
  void settle_from(double time) {
    if (frames_owed_ < frames_to_settle) settling_time_ = time;
  }

  /// Returns zero when a frame is due, and `never` when only an event can make one due.
  double seconds_to_sleep(double now) const {
    return std::max((frames_owed_ > 0 ? std::min(settling_time_, deadline_) : deadline_) - now, 0.0);
  }

  bool is_due_or_unsettled(double now) const { return frames_owed_ > 0 || deadline_ <= now; }

  void begin_frame() {
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    deadline_ = never;
  }

 private:
  /// Dear ImGui takes this many frames to come to rest after a change.
  static constexpr int frames_to_settle = 3;

  int frames_owed_ = frames_to_settle;
  double deadline_ = never;
  double settling_time_ = 0;
};

}  // namespace isolens::gui
