#include "gui/picture/draft_policy.h"

#include <utility>

namespace isolens::gui {
namespace {

/// The pipeline then redraws only the slice views, which is quicker than a draft of everything.
bool differs_only_in_slice_views(const Scene& scene, Scene earlier) {
  // Slices that are drawn among the surfaces follow the cursor and the window.
  if (scene.slices().in_3d == Axes::none && !scene.cap_voxels) {
    earlier.slices().cursor = scene.slices().cursor;
    earlier.slices().window = scene.slices().window;
  }
  earlier.view().slices.zoom = scene.view().slices.zoom;
  earlier.view().slices.pan = scene.view().slices.pan;
  return scene == earlier;
}

}  // namespace

std::optional<Scene> DraftPolicy::next(const Scene& scene, bool in_gesture, bool renderer_is_busy,
                                       double now) {
  if (latest_ != scene) {
    const bool is_quick = latest_ && !refine_time_ && differs_only_in_slice_views(scene, *latest_);
    latest_ = scene;
    refine_time_.reset();
    const bool is_first = std::exchange(starts_with_draft_, false) && scene.samples > 1;
    if (!is_first && (!in_gesture || is_quick)) return scene;
    refine_time_ = now + (is_first ? 0 : rest_seconds_);
    Scene draft = scene;
    draft.samples = 1;
    return draft;
  }
  // Waiting for the renderer keeps a slow exact picture from taking the place of a queued draft.
  if (!refine_time_ || now < *refine_time_ || renderer_is_busy) return std::nullopt;
  refine_time_.reset();
  return scene;
}

std::optional<Scene> DraftPolicy::next_in_playback(const Scene& scene, bool wants_draft,
                                                   bool renderer_is_busy, double now) {
  if (renderer_is_busy || latest_ == scene) return std::nullopt;
  return next(scene, wants_draft, false, now);
}

}  // namespace isolens::gui
