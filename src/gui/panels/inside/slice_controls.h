#pragma once

#include <glm/vec2.hpp>

#include "gui/jobs/studies/study.h"

namespace isolens::gui {

/// The windows that suit one frame of a volume.
struct UsualWindows {
  glm::dvec2 automatic{0, 1};
  glm::dvec2 whole_range{0, 1};
  bool is_ct = false;
};

/// The rows that choose the slices, their zoom and their window.
class SliceControls {
 public:
  SliceControls();

  void draw(Workspace& workspace);

 private:
  /// The sliders' range lies about the first frame's window, so that it holds still while a series plays.
  Study<int, UsualWindows> first_frame_;
  /// This is followed only while the list of windows is open.
  Study<int, UsualWindows> shown_frame_;
};

}  // namespace isolens::gui
