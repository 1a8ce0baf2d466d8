#pragma once

#include <cmath>
#include <memory>
#include <optional>

#include "gui/common/notices.h"
#include "gui/common/redraw_schedule.h"
#include "gui/picture/draft_policy.h"
#include "gui/picture/render_worker.h"
#include "gui/window/presenters/image_blitter.h"
#include "gui/window/presenters/presenter.h"

namespace isolens::gui {

/// Keeps the picture on the screen in step with the scene. The last good one stays up meanwhile.
class LivePicture {
 public:
  /// What is known about the picture that is on the screen.
  struct Shown {
    Scene scene;
    uint64_t revision = 0;
    uint64_t number = 0;
    PerStage<double> milliseconds;
    uint64_t truncated_pixels = 0;
    bool is_streamed = false;
    bool skips_bricks = false;
    bool is_preview = false;
    bool is_sharpening = false;
    /// Some detail could not be read, or the scene allows no more.
    bool lacks_detail = false;
    bool is_detail_limited = false;

    /// Until the picture is counted, the rest is that of an earlier one of the same sources, or else zero.
    bool is_counted = false;
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    std::optional<double> count_milliseconds;
    /// They are in rising order. A preview lists none, since it loses small surfaces.
    std::vector<ItemId> empty_surfaces;

    /// Tells what the whole meshes took, or estimates what they would take.
    double extract_milliseconds() const {
      constexpr double extraction_over_counting = 6;
      return skips_bricks ? count_milliseconds.value_or(HUGE_VAL) * extraction_over_counting
                          : milliseconds.extract;
    }
    bool has_exact_counts() const { return is_counted && !is_preview; }
  };

  LivePicture(const std::shared_ptr<kernels::Backend>& backend, PresentPath path, Wake wake);

  /// Draws on another back end from now on. The tasks that the earlier one was given are finished first.
  void use_backend(const std::shared_ptr<kernels::Backend>& backend, PresentPath path);

  /// Asks for the scene if it is new, and takes up a finished picture.
  void update(const Scene& scene, bool in_gesture, double now, Notices& notices, RedrawSchedule& redraws);
  /// Call this before `update`.
  void set_playing(bool is_playing) { is_playing_ = is_playing; }
  /// Names the scenes of the frames that come next. The worker gets them with the next request.
  void load_ahead(std::vector<Scene> scenes) { upcoming_ = std::move(scenes); }
  void draw(const Placement& placement, int checker_size, int framebuffer_height);

  const std::optional<Shown>& shown() const { return shown_; }
  /// The last scene that was asked for.
  const std::optional<Scene>& requested() const { return drafts_.latest(); }
  /// Whether a newer or a finer picture is on its way, or its counts are.
  bool is_busy() const {
    return worker_->is_busy() || worker_->is_counting() || drafts_.refine_time() ||
           worker_->is_sharpening() || (shown_ && shown_->is_sharpening && !is_outdated_);
  }
  bool is_following_gesture() const { return drafts_.refine_time() && !is_playing_; }
  /// Whether the very first picture is still to come.
  bool awaits_first() const { return !shown_ && (!requested() || worker_->is_busy()); }
  /// Whether the wait has been long enough to be worth a word.
  bool is_slow() const { return is_slow_; }

  /// Whether the last picture that was asked for failed, so that an older one is still shown.
  bool is_outdated() const { return is_outdated_; }
  /// Gives the scene of a picture that has failed, once.
  std::optional<Scene> take_failed_scene() { return std::exchange(failed_scene_, std::nullopt); }

  const Presenter& presenter() const { return *presenter_; }
  RenderWorker& worker() { return *worker_; }

 private:
  void show(const RenderWorker::Result& result, Notices& notices);
  void show_counts(const RenderWorker::Result& result, Notices& notices);

  Wake wake_;
  std::unique_ptr<Presenter> presenter_;
  ImageBlitter blitter_;
  int max_side_ = Texture::max_side();
  DraftPolicy drafts_;
  uint64_t revision_ = 0;
  std::optional<Shown> shown_;
  std::vector<Scene> upcoming_;
  double waiting_since_ = 0;
  std::optional<Scene> failed_scene_;
  bool is_outdated_ = false;
  bool is_slow_ = false;
  bool is_playing_ = false;
  /// The time that the last exact picture took.
  double exact_milliseconds_ = 0;
  double draft_milliseconds_ = 0;
  /// The worker comes last, so that it has stopped before the presenter lets go of CUDA.
  std::unique_ptr<RenderWorker> worker_;
};

}  // namespace isolens::gui
