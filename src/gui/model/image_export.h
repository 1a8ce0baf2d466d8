// The export dialog without its looks.
#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "export/animation.h"
#include "gui/model/notices.h"

namespace isolens::gui {

class RenderWorker;

/// Where an exported picture departs from the window's.
struct ExportSettings {
  int width = 0;
  int height = 0;
  int samples = 1;
  bool is_transparent = false;

  Scene applied_to(Scene scene) const;
};

/// The same picture, with its longer side `side` pixels long, unless it is smaller already.
Scene preview_of(Scene scene, int side);

/// Writes a picture or an animation on the render thread. The destructor cancels it.
class ImageExport {
 public:
  ImageExport(RenderWorker& worker, Scene scene, std::optional<Animation> animation,
              std::filesystem::path path, bool embeds_scene);
  ImageExport(const ImageExport&) = delete;
  ImageExport& operator=(const ImageExport&) = delete;
  ~ImageExport() { cancel(); }

  /// In place of the usual notice of success.
  void announce_as(std::string title, std::string detail) {
    title_ = std::move(title);
    detail_ = std::move(detail);
  }

  double fraction() const { return progress_->fraction(); }
  void cancel() { progress_->cancel(); }
  /// Once it has ended, says how and returns true.
  bool report(Notices& notices);

 private:
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::string title_, detail_, left_by_cancel_ = "Nothing was written.";
  std::future<void> done_;
};

}  // namespace isolens::gui
