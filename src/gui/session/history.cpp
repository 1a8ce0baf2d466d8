#include "gui/session/history.h"

#include <algorithm>
#include <utility>

#include "gui/session/next_scene.h"
#include "gui/session/playback.h"
#include "gui/session/scene_queries.h"

namespace isolens::gui {

void History::follow(State state, const Activity& activity) {
  if (state.fit_window) state.scene.width = state.scene.height = 0;
  if (present_.scene.sources.empty()) present_ = state;
  if (activity.is_playing) copy_frames(state.scene, present_.scene);
  // A drag that outlasts an opening must not keep the earlier volume.
  const bool has_same_volumes = state.scene.sources == present_.scene.sources;
  if (state == present_ || (activity.is_unfinished && has_same_volumes)) return;

  steps_.resize(position_);
  if (activity.is_repeated && burst_end_ && activity.now < *burst_end_) {
    if (activity.is_playing) copy_frames(state.scene, steps_.back().before.scene);
    steps_.back().after = state;
  } else {
    steps_.push_back({present_, state});
    if (steps_.size() > most_steps) steps_.pop_front();
  }
  position_ = steps_.size();
  present_ = std::move(state);
  burst_end_ = activity.is_repeated ? std::optional(activity.now + burst_seconds) : std::nullopt;
  awaited_direction_.reset();
  if (has_same_volumes) return;
  release_closed_volumes();
  drop_steps_that_hold_old_voxels();
}

void History::overlook(State before, State after) {
  for (State* const state : {&before, &after}) {
    if (state->fit_window) state->scene.width = state->scene.height = 0;
  }
  // In the middle of a drag the rest of the change joins the drag's step, whose start must be kept.
  const bool is_at_rest = before == present_;
  for (const auto& [id, volume] : before.scene.sources) {
    if (has_source(after.scene, id) && !holds_volume(after.scene, volume))
      replace_volume(volume.get(), after.scene.volume(id));
  }
  if (is_at_rest) present_ = std::move(after);
}

void History::drop_steps_that_hold_old_voxels() {
  const auto holds_voxels = [](const Step& step) {
    return std::ranges::any_of(step.before.scene.sources, [&](const SceneSource& source) {
      return source.volume->source.empty() && !holds_volume(step.after.scene, source.volume);
    });
  };
  while (std::ranges::count_if(steps_, holds_voxels) > most_steps_that_hold_voxels) steps_.pop_front();
  position_ = steps_.size();
}

bool History::can_go(Direction direction) const {
  return direction == Direction::undo ? position_ > 0 : position_ < steps_.size();
}

std::shared_ptr<const Volume> History::go(Direction direction, State& state) {
  follow(state, {});
  if (!can_go(direction)) return nullptr;
  const bool is_undo = direction == Direction::undo;
  const Step& step = steps_[is_undo ? position_ - 1 : position_];
  State target = is_undo ? step.before : step.after;
  for (const auto& [id, volume] : target.scene.sources) {
    if (volume->has_voxels()) continue;
    awaited_direction_ = direction;
    return awaited_ = volume;
  }

  // Playback may have moved on since, and a step that left the frames alone does so again.
  Scene reframed = step.before.scene;
  copy_frames(step.after.scene, reframed);
  if (reframed == step.before.scene) copy_frames(state.scene, target.scene);
  position_ = is_undo ? position_ - 1 : position_ + 1;
  present_ = target;
  if (target.fit_window) {
    target.scene.width = state.scene.width;
    target.scene.height = state.scene.height;
  }
  state = std::move(target);
  burst_end_.reset();
  awaited_direction_.reset();
  release_closed_volumes();
  return nullptr;
}

std::optional<History::Direction> History::supply(const std::shared_ptr<const Volume>& volume) {
  replace_volume(awaited_.get(), volume);
  if (!awaited_direction_) stop_waiting();
  awaited_.reset();
  return std::exchange(awaited_direction_, std::nullopt);
}

void History::stop_waiting() {
  awaited_direction_.reset();
  if (std::exchange(awaited_, nullptr)) release_closed_volumes();
}

void History::replace_volume(const Volume* stale, const std::shared_ptr<const Volume>& fresh) {
  gui::replace_volume(present_.scene, stale, fresh);
  for (Step& step : steps_) {
    gui::replace_volume(step.before.scene, stale, fresh);
    gui::replace_volume(step.after.scene, stale, fresh);
  }
}

void History::release_closed_volumes() {
  for (const Step& step : steps_) {
    for (const State* state : {&step.before, &step.after}) {
      for (const auto& [id, volume] : std::vector(state->scene.sources)) {
        if (volume->has_voxels() && !volume->source.empty() && !holds_volume(present_.scene, volume))
          replace_volume(volume.get(), without_voxels(*volume));
      }
    }
  }
}

}  // namespace isolens::gui
