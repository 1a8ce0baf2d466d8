#pragma once

#include <optional>

#include "scene/scene.h"

namespace isolens::gui {

/// Decides what to render next: a draft of one sample for each pixel during a gesture, and the exact scene at
/// rest.
class DraftPolicy {
 public:
  /// Where pictures are slow, the very first one is a draft too, and is refined at once.
  explicit DraftPolicy(bool starts_with_draft = false) : starts_with_draft_(starts_with_draft) {}

  /// An exact picture that is slow holds up the next preview, so it waits for a longer rest.
  void set_slow(bool is_slow) { rest_seconds_ = is_slow ? long_rest_seconds : brief_rest_seconds; }

  /// Call once for each frame of the window. Returns the scene to render, if there is a new one.
  std::optional<Scene> next(const Scene& scene, bool in_gesture, bool renderer_is_busy, double now);

  /// Does the same for a series that plays. It never refines, and gives nothing while the renderer is busy,
  /// so that no request replaces another and each picture has the newest frame and level.
  std::optional<Scene> next_in_playback(const Scene& scene, bool wants_draft, bool renderer_is_busy,
                                        double now);
  /// Makes the next scene count as new, as it is once its voxels have changed in place.
  void forget_latest() { latest_.reset(); }
  /// The last scene that was passed on, exactly or as a draft.
  const std::optional<Scene>& latest() const { return latest_; }

  /// Returns when the draft should give way to the exact picture, or nothing if the last request was exact.
  std::optional<double> refine_time() const { return refine_time_; }

 private:
  static constexpr double brief_rest_seconds = 0.15;
  static constexpr double long_rest_seconds = 0.5;

  bool starts_with_draft_;
  double rest_seconds_ = brief_rest_seconds;
  std::optional<Scene> latest_;
  std::optional<double> refine_time_;
};

}  // namespace isolens::gui
