#include "gui/viewer.h"

#include "app/check_scene.h"
#include "gui/window/open_window.h"

namespace isolens::gui {

Viewer::Viewer(const ViewerInput& input, const ViewerOptions& options)
    : window_(std::make_unique<OpenWindow>(&input, Scene(), options, edits_)) {}

Viewer::Viewer(Scene scene, const ViewerOptions& options) {
  app::check_scene(scene);
  window_ = std::make_unique<OpenWindow>(nullptr, std::move(scene), options, edits_);
}

Viewer::~Viewer() { tear_down(); }

void Viewer::run() {
  while (step(RedrawSchedule::never)) {
  }
}

bool Viewer::step(double seconds) {
  try {
    if (edits_.is_open() && window_->step(seconds) && edits_.is_open()) return true;
  } catch (...) {
    tear_down();
    throw;
  }
  tear_down();
  return false;
}

void Viewer::tear_down() {
  // The queue closes first, so that no thread wakes a window that is gone.
  edits_.close();
  window_.reset();
}

}  // namespace isolens::gui
