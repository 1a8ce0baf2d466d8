#include "gui/actions/keyframes.h"

#include "base/errors.h"
#include "gui/session/session.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/time/movie.h"

namespace isolens::gui {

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
