#include "gui/session/playback.h"

#include <algorithm>

#include "gui/session/session.h"

namespace isolens::gui {

std::optional<Series> find_series(const Scene& scene, size_t surface) {
  const auto has_frames = [&](const auto& user) { return scene.volumes[user.volume]->frames > 1; };
  const auto series_of = [&](const auto& user) {
    return Series{scene.volumes[user.volume].get(), user.frame};
  };
  if (scene.volumes.empty() || scene.surfaces.empty()) return std::nullopt;
  const Surface& chosen = scene.surfaces[std::min(surface, scene.surfaces.size() - 1)];
  if (has_frames(chosen)) return series_of(chosen);
  if (const auto first = std::ranges::find_if(scene.surfaces, has_frames); first != scene.surfaces.end())
    return series_of(*first);
  if (scene.colouring.by == ColourBy::volume && has_frames(scene.colouring))
    return series_of(scene.colouring);
  return std::nullopt;
}

void step_frames(Scene& scene, const Series& series, int steps) {
  const int64_t frames = series.volume->frames;
  const auto step = [&](auto& user) {
    if (scene.volumes[user.volume]->frames == frames)
      user.frame = static_cast<int>((user.frame + steps % frames + frames) % frames);
  };
  std::ranges::for_each(scene.surfaces, step);
  if (scene.colouring.by == ColourBy::volume) step(scene.colouring);
}

void step_series(Session& session, int steps) {
  session.is_playing = false;
  if (const auto series = find_series(session.scene, session.selected_surface))
    step_frames(session.scene, *series, steps);
}

void copy_frames(const Scene& from, Scene& to) {
  const auto copy = [&](const auto& source, auto& target) {
    if (from.volumes[source.volume] == to.volumes[target.volume]) target.frame = source.frame;
  };
  if (from.volumes.empty() || to.volumes.empty()) return;
  // Once a surface was added or removed, they no longer pair up.
  if (from.surfaces.size() == to.surfaces.size()) {
    for (size_t i = 0; i < to.surfaces.size(); ++i) copy(from.surfaces[i], to.surfaces[i]);
  }
  copy(from.colouring, to.colouring);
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
