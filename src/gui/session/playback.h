// The frames of a time series, and the pace at which they play.
#pragma once

#include <optional>

#include "scene/scene.h"

namespace isolens::gui {

struct Session;

/// The volume that the timeline shows, and its frame.
struct Series {
  const Volume* volume = nullptr;
  /// Where several channels are shown together, these count steps in time.
  int frame = 0;
  int length = 1;
};

/// Returns the series of the surface `preferred`. Failing that it tries the other surfaces, the colouring,
/// and slices that have no surface to follow.
std::optional<Series> find_series(const Scene& scene, ItemId preferred = ItemId::none);

/// Moves everything that has as many frames as `series` on by `steps`, from the last round to the first.
/// Surfaces that show different frames stay as far apart.
void step_frames(Scene& scene, const Series& series, int steps);

/// Pauses, and moves the series of the selected surface on by `steps`.
void step_series(Session& session, int steps);

/// Copies the frame numbers, wherever an item has the same id and the same volume in both scenes.
void copy_frames(const Scene& from, Scene& to);

/// Says when the next frame is due. It skips none: a slow renderer makes the series play slower. Times are in
/// seconds.
class PlaybackClock {
 public:
  /// Whether to step now. `is_ready` says that the present frame has reached the renderer.
  bool tick(double now, double frames_per_second, bool is_ready);
  void stop() { due_.reset(); }
  std::optional<double> due() const { return due_; }

 private:
  std::optional<double> due_;
};

}  // namespace isolens::gui
