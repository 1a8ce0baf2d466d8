#pragma once

#include <deque>
#include <optional>

#include "scene/scene.h"

namespace isolens::gui {

/// Undo and redo. It finds the steps by watching the scene, so that no edit can be left out. It keeps the
/// voxels of no file but the open ones: going back to another reads it again.
class History {
 public:
  static constexpr size_t most_steps = 500;
  static constexpr double burst_seconds = 1;
  /// A volume with no file cannot be read again, so it stays in memory for its step. The history reaches back
  /// over only this many such steps, or a stream of new volumes would fill the memory.
  static constexpr int most_steps_that_hold_voxels = 2;

  struct State {
    Scene scene;
    /// While this is set, the image's size is no part of the state.
    bool fit_window = true;

    bool operator==(const State&) const = default;
  };

  struct Activity {
    /// The edit goes on, as in a drag.
    bool is_unfinished = false;
    /// It is one of a run, as a turn of the wheel is. Those that follow within `burst_seconds` join it.
    bool is_repeated = false;
    /// A change of frame is no edit.
    bool is_playing = false;
    double now = 0;
  };

  enum class Direction : uint8_t { undo, redo };

  /// Call this once for each frame of the window.
  void follow(State state, const Activity& activity);

  /// Accepts a change without making a step of it, and replaces in every step the volumes that it replaced.
  void overlook(State before, State after);

  bool can_go(Direction direction) const;
  /// Takes `state` a step, unless a volume must be read first: that is then returned, with no voxels.
  std::shared_ptr<const Volume> go(Direction direction, State& state);

  /// Returns what `go` last returned, until it is supplied or given up.
  const std::shared_ptr<const Volume>& awaited() const { return awaited_; }
  /// Replaces the awaited volume. Returns the direction to go in again, unless the history has moved on.
  std::optional<Direction> supply(const std::shared_ptr<const Volume>& volume);
  void stop_waiting();

  /// Replaces a volume in every step, without making a step.
  void replace_volume(const Volume* stale, const std::shared_ptr<const Volume>& fresh);

 private:
  struct Step {
    State before, after;
  };

  void release_closed_volumes();
  void drop_steps_that_hold_old_voxels();

  std::deque<Step> steps_;
  /// The steps from this index on can be redone.
  size_t position_ = 0;
  State present_;
  std::optional<double> burst_end_;
  std::shared_ptr<const Volume> awaited_;
  std::optional<Direction> awaited_direction_;
};

}  // namespace isolens::gui
