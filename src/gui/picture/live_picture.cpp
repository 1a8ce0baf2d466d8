#include "gui/picture/live_picture.h"

#include <fmt/format.h>

#include <algorithm>

#include "gui/session/scene_queries.h"

namespace isolens::gui {
namespace {

/// Waiting this long lets a GPU's picture appear with the input that caused it, and is too short to be felt.
constexpr std::chrono::milliseconds patience(5);
/// A draft that is expected within two refreshes of the screen is waited for too, since a frame without it
/// would only hold it up.
constexpr std::chrono::milliseconds patience_for_drafts(34);
/// After this long a wait, the status bar says that a picture is on its way.
constexpr double slow_seconds = 0.4;
/// A series plays anti-aliased where a picture takes no longer.
constexpr double quick_milliseconds = 15;

}  // namespace

LivePicture::LivePicture(const std::shared_ptr<kernels::Backend>& backend, PresentPath path, Wake wake)
    : wake_(std::move(wake)) {
  use_backend(backend, path);
}

void LivePicture::use_backend(const std::shared_ptr<kernels::Backend>& backend, PresentPath path) {
  worker_.reset();
  shown_.reset();
  presenter_ = make_presenter(path, *backend);
  worker_ = std::make_unique<RenderWorker>(backend, wake_);
  drafts_ = DraftPolicy(backend->memory()->is_host());
}

void LivePicture::update(const Scene& scene, bool in_gesture, double now, Notices& notices,
                         RedrawSchedule& redraws) {
  if (scene.sources.empty()) return;
  const auto take_up = [&](const RenderWorker::Result& result) {
    show(result, notices);
    waiting_since_ = now;
  };
  // The counts are taken first, since their picture must have been shown by then.
  const auto counted = worker_->take_counted();
  worker_->collect({}, take_up);
  if (counted) show_counts(*counted, notices);
  const bool was_busy = worker_->is_busy();
  if (!was_busy) waiting_since_ = now;

  if (const uint64_t revision = scene.revision(); std::exchange(revision_, revision) != revision)
    drafts_.forget_latest();
  std::optional<Scene> next =
      is_playing_ ? drafts_.next_in_playback(scene, exact_milliseconds_ > quick_milliseconds, was_busy, now)
                  : drafts_.next(scene, in_gesture, was_busy, now);
  if (!is_playing_) upcoming_.clear();
  if (next) {
    if (std::max(scene.width, scene.height) > max_side_) {
      notices.post(Notice::Kind::error, "display limit", "This image is too large for the display",
                   fmt::format("It shows at most {} pixels a side. F12 still saves all {} × {}.", max_side_,
                               scene.width, scene.height));
    } else {
      notices.dismiss("display limit");
      worker_->request(std::move(*next), drafts_.refine_time().has_value());
      if (!upcoming_.empty() || !is_playing_) worker_->load_ahead(std::exchange(upcoming_, {}));
      const bool is_quick_draft =
          drafts_.refine_time() && shown_ && draft_milliseconds_ < patience_for_drafts.count();
      if (!was_busy) worker_->collect(is_quick_draft ? patience_for_drafts : patience, take_up);
    }
  }

  const bool is_waiting = worker_->is_busy();
  is_slow_ = is_waiting && now >= waiting_since_ + slow_seconds;
  if (is_waiting && !is_slow_) redraws.redraw_at(waiting_since_ + slow_seconds);
  if (const auto refine_time = drafts_.refine_time(); refine_time && !is_waiting && !is_playing_)
    redraws.redraw_at(*refine_time);
}

void LivePicture::show(const RenderWorker::Result& result, Notices& notices) {
  is_outdated_ = !result.frame;
  if (!result.frame) {
    if (is_playing_) failed_scene_ = result.scene;
    notices.post(Notice::Kind::error, "render", "The picture could not be updated", result.error);
    return;
  }
  const Frame& frame = *result.frame;
  try {
    presenter_->present(frame);
  } catch (const kernels::BackendError& error) {
    // The texture may now hold anything.
    shown_.reset();
    notices.post(Notice::Kind::error, "render", "The picture could not be shown", error.what());
    return;
  }
  blitter_.image_changed();
  if (drafts_.refine_time()) {
    drafts_.set_slow(result.is_preview);
    draft_milliseconds_ = frame.spent_milliseconds;
  } else {
    exact_milliseconds_ = frame.spent_milliseconds;
  }
  if (!shown_ || shown_->scene.sources != result.scene.sources) shown_.emplace();
  shown_->scene = result.scene;
  shown_->revision = result.revision;
  shown_->number = result.number;
  shown_->milliseconds = frame.milliseconds;
  shown_->truncated_pixels = frame.truncated_pixels;
  shown_->is_streamed = frame.is_streamed;
  shown_->skips_bricks = frame.skips_bricks;
  shown_->is_preview = result.is_preview;
  shown_->is_sharpening = result.is_sharpening;
  shown_->lacks_detail = !result.detail_error.empty();
  shown_->is_detail_limited = frame.is_detail_limited;
  if (shown_->lacks_detail) {
    notices.post(Notice::Kind::error, "detail", "Some detail is missing; move the view to try again",
                 result.detail_error);
  } else if (!result.is_sharpening) {
    notices.dismiss("detail");
  }
  shown_->is_counted = false;
  if (frame.is_counted) show_counts(result, notices);
  notices.dismiss("render");
}

void LivePicture::show_counts(const RenderWorker::Result& result, Notices& notices) {
  if (!shown_ || shown_->is_counted || shown_->scene.sources != result.scene.sources) return;
  const Frame& frame = *result.frame;
  if (!frame.is_counted) {
    notices.post(Notice::Kind::error, "render", "The triangles could not be counted", result.error);
    return;
  }
  shown_->is_counted = result.number == shown_->number;
  shown_->vertices = frame.vertices;
  shown_->triangles = frame.triangles;
  if (frame.count_milliseconds > 0) shown_->count_milliseconds = frame.count_milliseconds;
  shown_->empty_surfaces.clear();
  if (result.is_preview) return;
  for (const size_t surface : frame.empty_surfaces)
    shown_->empty_surfaces.push_back(result.scene.surfaces()[surface].id);
  std::ranges::sort(shown_->empty_surfaces);
}

void LivePicture::draw(const Placement& placement, int checker_size, int framebuffer_height) {
  if (shown_) blitter_.draw(presenter_->texture(), placement, checker_size, framebuffer_height);
}

}  // namespace isolens::gui
