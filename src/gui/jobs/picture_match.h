#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "fit/fit.h"
#include "gui/jobs/background_job.h"
#include "render/backend_choice.h"

namespace isolens::gui {

/// One fit in the background, on a back end of its own, so that the window's picture keeps moving.
class PictureMatch {
 public:
  PictureMatch(const std::filesystem::path& picture, const Scene& scene, const BackendChoice& backend,
               const Wake& wake);
  PictureMatch(const PictureMatch&) = delete;
  PictureMatch& operator=(const PictureMatch&) = delete;
  ~PictureMatch() { progress_.cancel(); }

  /// Each is given once. The scene has the target's size and background, and the best estimate so far.
  std::optional<Image> take_target();
  std::optional<Scene> take_scene();

  double fraction() const { return progress_.fraction(); }
  void stop() { progress_.cancel(); }
  bool is_done() const { return job_.is_done(); }
  /// Throws Cancelled after `stop`, or whatever went wrong.
  fit::Result take_result() { return job_.take(); }

 private:
  Progress progress_;
  std::mutex mutex_;
  std::optional<Image> target_;
  std::optional<Scene> scene_;
  /// The job comes last, so that it has ended before the members that it uses are destroyed.
  BackgroundJob<fit::Result> job_;
};

}  // namespace isolens::gui
