#include "gui/model/draft_policy.h"

namespace isolens::gui {

std::optional<Scene> DraftPolicy::next(const Scene& scene, bool in_gesture, bool renderer_is_busy,
                                       double now) {
  if (latest_ != scene) {
    latest_ = scene;
    refine_time_.reset();
    if (!in_gesture) return scene;
    refine_time_ = now + rest_seconds_;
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
