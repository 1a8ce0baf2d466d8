#pragma once

#include <glm/vec2.hpp>
#include <memory>

#include "volume/volume.h"

namespace isolens::gui {

struct Workspace;

/// The rows that choose the slices, their zoom and their window.
class SliceControls {
 public:
  void draw(Workspace& workspace);

 private:
  /// The sliders' range lies about this volume's first window, which is worked out once.
  std::weak_ptr<const Volume> windowed_;
  glm::dvec2 usual_window_{};
};

}  // namespace isolens::gui
