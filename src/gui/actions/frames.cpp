#include "gui/actions/frames.h"

#include "gui/actions/late_edits.h"
#include "gui/session/playback.h"
#include "gui/session/surface_edits.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// Notes the settings of the channel that has just been left. Returns true if the new one has been shown
/// before, and gives it back its own.
bool exchange_channel_settings(Session& session, SourceId source, int earlier_frame) {
  Scene& scene = session.scene;
  const auto shown = std::ranges::find(scene.surfaces(), source, &Surface::source);
  if (shown == scene.surfaces().end()) return false;
  const std::shared_ptr<const Volume> volume = scene.volume(source);
  const int left = volume->frame_id(earlier_frame).channel;
  const int entered = volume->frame_id(shown->frame).channel;
  if (left == entered) return false;
  ChannelSettings& noted = session.left_channels[{source, left}] = {volume, {}, scene.slices().window};
  for (const Surface& surface : scene.surfaces()) {
    if (surface.source == source) noted.levels[surface.id] = surface.level;
  }
  const ChannelSettings& known = session.left_channels[{source, entered}];
  if (known.volume.lock() != volume) return false;
  for (Surface& surface : scene.surfaces()) {
    if (const auto level = known.levels.find(surface.id); level != known.levels.end())
      surface.level = level->second;
  }
  if (scene.slices().source == source) scene.slices().window = known.slice_window;
  return true;
}

}  // namespace

void go_by_frames(Workspace& workspace, int steps) {
  Session& session = workspace.session;
  const std::optional<Series> series = find_series(session.scene, session.selected_surface);
  step_series(session, steps);
  if (!series || steps == 0 || series->length != series->volume->frames ||
      (series->volume->is_time_series && series->volume->channel_count() == 1))
    return;
  for (const auto& [id, volume] : session.scene.sources) {
    if (volume.get() != series->volume) continue;
    if (exchange_channel_settings(session, id, series->frame)) return;
    const auto change = [source = id, earlier = series->frame](Scene& scene) {
      if (has_source(scene, source)) suit_levels_to_frame(scene, source, earlier);
    };
    return edit_with_voxels(workspace, {change});
  }
}

}  // namespace isolens::gui
