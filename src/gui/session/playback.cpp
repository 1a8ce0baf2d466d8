#include "gui/session/playback.h"

#include <algorithm>
#include <unordered_map>

#include "gui/session/session.h"

namespace isolens::gui {
namespace {

bool shows_frame_of_colouring(const Scene& scene) {
  return scene.colouring.by == ColourBy::volume && !scene.surfaces().empty();
}

bool shows_frame_of_slices(const Scene& scene) {
  return shows_slices(scene) && !has_surface_of(scene, scene.slices().source);
}

}  // namespace

std::optional<Series> find_series(const Scene& scene, ItemId preferred) {
  if (scene.sources.empty()) return std::nullopt;
  std::optional<Series> series;
  const auto consider = [&](const auto& user) {
    const Volume* const volume = scene.volume(user.source).get();
    if (!series && volume->frames > 1) series = {volume, user.frame};
  };
  if (const auto surface = find_surface(scene, preferred)) consider(scene.surfaces()[*surface]);
  std::ranges::for_each(scene.surfaces(), consider);
  if (shows_frame_of_colouring(scene)) consider(scene.colouring);
  if (shows_frame_of_slices(scene)) consider(scene.slices());
  return series;
}

void step_frames(Scene& scene, const Series& series, int steps) {
  const int64_t frames = series.volume->frames;
  const auto step = [&](auto& user) {
    if (scene.volume(user.source)->frames == frames)
      user.frame = static_cast<int>((user.frame + steps % frames + frames) % frames);
  };
  std::ranges::for_each(scene.surfaces(), step);
  if (shows_frame_of_colouring(scene)) step(scene.colouring);
  if (shows_frame_of_slices(scene)) step(scene.slices());
}

void step_series(Session& session, int steps) {
  session.is_playing = false;
  if (const auto series = find_series(session.scene, session.selected_surface))
    step_frames(session.scene, *series, steps);
}

void copy_frames(const Scene& from, Scene& to) {
  if (from.sources.empty() || to.sources.empty()) return;
  const auto copy = [&](const auto& original, auto& target) {
    if (from.volume(original.source) == to.volume(target.source)) target.frame = original.frame;
  };
  std::unordered_map<ItemId, const Surface*> originals;
  for (const Surface& surface : from.surfaces()) originals.emplace(surface.id, &surface);
  for (Surface& surface : to.surfaces()) {
    if (const auto original = originals.find(surface.id); original != originals.end())
      copy(*original->second, surface);
  }
  copy(from.colouring, to.colouring);
  // Slices that follow a surface do not use their own frame.
  if (has_surface_of(from, from.slices().source) == has_surface_of(to, to.slices().source))
    copy(from.slices(), to.slices());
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
