#include "gui/actions/frames.h"

#include "gui/actions/late_edits.h"
#include "gui/session/playback.h"
#include "gui/session/surface_edits.h"
#include "gui/workspace.h"

namespace isolens::gui {

void go_by_frames(Workspace& workspace, int steps) {
  Session& session = workspace.session;
  const std::optional<Series> series = find_series(session.scene, session.selected_surface);
  step_series(session, steps);
  if (!series || steps == 0 || (series->volume->is_time_series && series->volume->channel_count() == 1))
    return;
  for (const auto& [id, volume] : session.scene.sources) {
    if (volume.get() != series->volume) continue;
    const auto change = [source = id, earlier = series->frame](Scene& scene) {
      if (has_source(scene, source)) suit_levels_to_frame(scene, source, earlier);
    };
    return edit_with_voxels(workspace, {change});
  }
}

}  // namespace isolens::gui
