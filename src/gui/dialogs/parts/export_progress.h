#pragma once

#include <optional>

#include "gui/jobs/image_export.h"
#include "gui/workspace.h"

namespace isolens::gui {

/// An image export with its progress, its Cancel and its notice. The window stays in use meanwhile.
class ExportProgress {
 public:
  ImageExport& start(Workspace& workspace, Scene scene, const std::optional<Animation>& animation,
                     const std::filesystem::path& path, const PngOptions& options);
  bool is_running() const { return job_.has_value(); }
  /// Call it on each frame.
  void draw(Workspace& workspace, const char* title);

 private:
  std::optional<ImageExport> job_;
  bool is_cancelled_ = false;
  JobToken token_;
};

}  // namespace isolens::gui
