#include "gui/session/playback.h"

#include <algorithm>
#include <map>

#include "gui/session/session.h"
#include "scene/frame_users.h"
#include "scene/renderings.h"

namespace isolens::gui {

std::optional<Series> find_series(const Scene& scene, ItemId preferred) {
  if (scene.sources.empty()) return std::nullopt;
  std::optional<Series> series;
  const auto consider = [&](const auto& user) {
    if (series) return;
    if (const int length = series_length(scene, user.source); length > 1)
      series = {scene.volume(user.source).get(), place_in_series(scene, user.source, user.frame), length};
  };
  if (const auto surface = find_surface(scene, preferred)) consider(scene.surfaces()[*surface]);
  for_each_shown_frame(scene, consider);
  return series;
}

void step_frames(Scene& scene, const Series& series, int steps) {
  if (steps != 0) scene.step_blend = 0;
  const int64_t length = series.length;
  const auto step = [&](auto& user) {
    if (series_length(scene, user.source) != length) return;
    const int64_t place =
        (place_in_series(scene, user.source, user.frame) + steps % length + length) % length;
    user.frame = frame_at_place(scene, user.source, user.frame, static_cast<int>(place));
  };
  for_each_shown_frame(scene, step);
}

void step_series(Session& session, int steps) {
  session.is_playing = false;
  if (const auto series = find_series(session.scene, session.selected_surface))
    step_frames(session.scene, *series, steps);
}

void copy_frames(const Scene& from, Scene& to) {
  if (from.sources.empty() || to.sources.empty()) return;
  // A colouring is no item, so it goes by the surface that has it, if one does.
  using Key = std::pair<ItemId, bool>;
  const auto key_of = []<class User>(const Scene& scene, const User& user) {
    if constexpr (std::derived_from<User, Item>) {
      return Key(user.id, false);
    } else {
      const auto owner = std::ranges::find(scene.surfaces(), &user,
                                           [](const Surface& surface) { return &surface.colouring; });
      return Key(owner == scene.surfaces().end() ? ItemId::none : owner->id, true);
    }
  };
  std::map<Key, std::pair<SourceId, int>> originals;
  for_each_frame_user(from,
                      [&](const auto& user) { originals[key_of(from, user)] = {user.source, user.frame}; });
  // Slices that follow a surface do not use their own frame.
  const auto follows = [](const Scene& scene) {
    return has_surface_of(scene, scene.slices().source) || has_label_map_of(scene, scene.slices().source);
  };
  if (follows(from) != follows(to)) originals.erase({from.slices().id, false});
  for_each_frame_user(to, [&](auto& user) {
    const auto original = originals.find(key_of(to, user));
    if (original != originals.end() && from.volume(original->second.first) == to.volume(user.source))
      user.frame = original->second.second;
  });
}

bool PlaybackClock::tick(double now, double frames_per_second, bool is_ready) {
  const double interval = 1 / frames_per_second;
  due_ = std::min(due_.value_or(now), now + interval);
  if (now < *due_ || !is_ready) return false;
  // A little lateness is made up for, so that the rate holds. More would show as a rush.
  due_ = std::max(*due_, now - interval / 2) + interval;
  return true;
}

}  // namespace isolens::gui
