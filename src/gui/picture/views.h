// Which of a scene's views lies where in its picture. A later view covers an earlier one.
#pragma once

#include <optional>
#include <vector>

#include "scene/scene.h"

namespace isolens::gui {

using kernels::PixelRect;

struct PointedView {
  size_t index = 0;
  /// The scene whose whole picture is that view, and the point in that picture.
  Scene alone;
  glm::dvec2 point{0};
  /// The point is on the view's slice panel, and not on what its camera sees.
  bool is_on_slices = false;
};

/// Returns the uppermost view at a point of the picture, if there is one.
std::optional<PointedView> pointed_view(const Scene& scene, const glm::dvec2& point);

/// The part of the picture that a view's camera fills.
PixelRect camera_rect(const Scene& scene, size_t view);

/// The parts of `rect` that no view after the first covers. They do not overlap.
std::vector<PixelRect> uncovered_parts(const Scene& scene, const PixelRect& rect);

}  // namespace isolens::gui
