#pragma once

#include <algorithm>

#include "gui/common/job_count.h"
#include "gui/session/history.h"
#include "scene/scene.h"

namespace isolens::gui {

/// What the user is working on. Changing `scene` is all that it takes: the picture and the history follow.
struct Session {
  /// The scene has no volume until the first has loaded.
  Scene scene;
  /// Whether the image's size follows the viewport's.
  bool fit_window = true;
  bool is_playing = false;
  /// The surface that the panels edit. Read it through `selected`.
  size_t selected_surface = 0;
  History history;
  /// A job that edits the scene by itself holds a token of this, and all that it does is one step to undo.
  JobCount long_edits;

  bool has_volume() const { return !scene.volumes.empty(); }
  bool is_edit_unfinished() const { return !long_edits.is_zero(); }
  size_t selected() const { return std::min(selected_surface, scene.surfaces.size() - 1); }
  History::State state() const { return {scene, fit_window}; }
};

}  // namespace isolens::gui
