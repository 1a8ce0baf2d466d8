// The export dialog without its looks.
#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "export/animation.h"
#include "gui/session/notices.h"

namespace isolens::gui {

class RenderWorker;

/// Where an exported picture departs from the window's.
struct ExportSettings {
  int width = 0;
  int height = 0;
  int samples = 1;
  bool is_transparent = false;
  int dots_per_inch = 300;

  Scene applied_to(Scene scene) const;
  /// The pixels that a length takes in print.
  int pixels_for(double millimetres) const;
  /// Keeps the picture's shape, as far as the longest side allows.
  void set_width(int pixels);
  /// Such as "90 × 60 mm".
  std::string printed_size() const;
};

/// The same picture, with its longer side `side` pixels long, unless it is smaller already.
Scene preview_of(Scene scene, int side);

/// Writes a picture or an animation on the render thread. The destructor cancels it.
class ImageExport {
 public:
  ImageExport(RenderWorker& worker, Scene scene, std::optional<Animation> animation,
              std::filesystem::path path, const PngOptions& options);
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
