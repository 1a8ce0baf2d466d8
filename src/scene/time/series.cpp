#include "scene/time/series.h"

#include <algorithm>
#include <utility>

#include "scene/frame_users.h"
#include "scene/renderings.h"

namespace isolens {
namespace {

/// The colouring and the slices lead a series only when nothing else changes.
template <class User>
constexpr bool follows_others = std::same_as<User, Colouring> || std::same_as<User, Slices>;

struct SeriesLengths {
  int of_leaders = 1;
  int of_colouring = 1;
  int of_slices = 1;

  explicit SeriesLengths(const Scene& scene) {
    for_each_shown_frame(scene, [&]<class User>(const User& user) {
      int& length = !follows_others<User>        ? of_leaders
                    : std::same_as<User, Slices> ? of_slices
                                                 : of_colouring;
      length = std::max(length, series_length(scene, user.source));
    });
  }
  bool do_slices_lead() const { return of_leaders == 1 && of_colouring == 1; }
  int pictures() const { return do_slices_lead() ? of_slices : of_leaders > 1 ? of_leaders : of_colouring; }
};

/// Returns the source and the frame of the first user of the longest series.
std::pair<SourceId, int> leading_frame(const Scene& scene) {
  const int steps = series_steps(scene);
  std::optional<std::pair<SourceId, int>> first;
  for_each_shown_frame(scene, [&](const auto& user) {
    if (!first && series_length(scene, user.source) == steps) first = {user.source, user.frame};
  });
  return first.value_or(std::pair(scene.sources.front().id, 0));
}

}  // namespace

int series_steps(const Scene& scene) { return SeriesLengths(scene).pictures(); }

double series_position(const Scene& scene) {
  const auto [source, frame] = leading_frame(scene);
  return place_in_series(scene, source, frame) + scene.step_blend;
}

std::string series_frame_name(const Scene& scene) {
  const auto [source, frame] = leading_frame(scene);
  const std::vector<std::string>& names = scene.volume(source)->frame_names;
  return std::cmp_less(frame, names.size()) && !shows_channels(scene, source) ? names[frame] : "";
}

void show_step(Scene& scene, double position) {
  const auto step = static_cast<int>(position);
  scene.step_blend = position - step;
  const SeriesLengths lengths(scene);
  for_each_shown_frame(scene, [&]<class User>(User& user) {
    const int frames = series_length(scene, user.source);
    // Colours with another number of frames are no series of the same times. They may be a set of channels.
    const bool stays = std::same_as<User, Slices> ? !lengths.do_slices_lead()
                                                  : follows_others<User> && frames != lengths.pictures();
    if (!stays) user.frame = frame_at_place(scene, user.source, user.frame, std::min(step, frames - 1));
  });
}

}  // namespace isolens
