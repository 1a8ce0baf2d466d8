#include "gui/actions/keyframes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/errors.h"
#include "gui/session/session.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/time/movie.h"

namespace isolens::gui {
namespace {

/// The other keyframes no longer give the pictures from which they were stored.
void warn_of_still_changes(Workspace& workspace) {
  constexpr std::string_view topic = "keyframe";
  const Scene& scene = workspace.session.scene;
  StillSettings& still = workspace.chrome.movie.still;
  const StillSettings earlier = std::exchange(still, still_settings(scene));
  const std::vector<std::string> changes = still_changes(earlier, still);
  if (scene.keyframes().size() < 2 || changes.empty()) return workspace.chrome.notices.dismiss(topic);
  workspace.chrome.notices.post(
      Notice::Kind::hint, topic, "Some changes hold for the whole movie",
      fmt::format("Keyframes cannot store these, so the other keyframes now show them too: {}.",
                  fmt::join(changes, ", ")));
}

}  // namespace

void show_moment(Workspace& workspace, double seconds) {
  workspace.session.is_playing = false;
  try {
    adopt_unmoved_settings(workspace.session.scene);
    go_to_moment(workspace.session.scene, seconds);
    workspace.chrome.movie.seconds = seconds;
  } catch (const UsageError& error) {
    workspace.chrome.movie.playing.reset();
    workspace.chrome.notices.post(Notice::Kind::error, "movie", "That moment cannot be shown", error.what());
  }
}

void store_moment(Workspace& workspace, double seconds) {
  workspace.chrome.movie.playing.reset();
  workspace.chrome.movie.seconds = seconds;
  store_keyframe(workspace.session.scene, seconds);
  warn_of_still_changes(workspace);
}

void append_keyframe(Workspace& workspace) {
  constexpr double seconds_between = 3;
  const Scene& scene = workspace.session.scene;
  if (workspace.session.has_volume())
    store_moment(workspace, scene.keyframes().empty()
                                ? 0
                                : std::min(movie_seconds(scene) + seconds_between, Keyframe::latest));
}

}  // namespace isolens::gui
