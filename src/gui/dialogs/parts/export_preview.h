#pragma once

#include <future>

#include "gui/window/presenters/texture.h"
#include "gui/workspace.h"

namespace isolens::gui {

/// The picture that would be exported, at a small size.
class ExportPreview {
 public:
  /// Draws the preview in a square of `side`.
  void draw(Workspace& workspace, const Scene& scene, float side);
  /// Takes up a finished picture. Call it on each frame, also while the dialog is closed.
  void collect(Workspace& workspace);
  /// Lets go of the scene's volumes.
  void forget() { asked_ = {}; }

 private:
  void update(Workspace& workspace, const Scene& scene);

  Scene asked_;
  uint64_t asked_revision_ = 0;
  std::future<Image> pending_;
  JobToken token_;
  Texture texture_;
};

}  // namespace isolens::gui
