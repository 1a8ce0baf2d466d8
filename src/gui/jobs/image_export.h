#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "export/animation.h"
#include "gui/common/notices.h"
#include "render/backend_choice.h"

namespace isolens::gui {

/// Writes a picture or an animation with a thread and a back end of its own, so that the live picture goes
/// on. The destructor cancels it.
class ImageExport {
 public:
  ImageExport(const BackendChoice& backend, Scene scene, std::optional<Animation> animation,
              std::filesystem::path path, const PngOptions& options);
  ImageExport(const ImageExport&) = delete;
  ImageExport& operator=(const ImageExport&) = delete;
  ~ImageExport() { cancel(); }

  /// Sets the words that take the place of the usual notice of success.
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
