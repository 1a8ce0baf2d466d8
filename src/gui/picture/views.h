// Which of a scene's views lies where in its picture. A later view covers an earlier one.
#pragma once

#include <optional>
#include <vector>

#include "scene/scene.h"
#include "scene/views/slice_layout.h"
#include "volume/positions.h"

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

inline bool is_within(const PixelRect& rect, const glm::dvec2& point) {
  return point.x >= rect.left && point.x < rect.right && point.y >= rect.top && point.y < rect.bottom;
}

/// Looks only among the slices of the first view.
std::optional<SliceView> slice_view_at(const Scene& scene, const glm::dvec2& point);

/// The point of the world that a slice shows there. It may lie beyond the volume.
inline glm::dvec3 world_at(const SliceView& view, const glm::dvec2& point) {
  return world_position(*view.volume, view.voxel_at(point));
}

/// The part of the picture that a view's camera fills.
PixelRect camera_rect(const Scene& scene, size_t view);

/// The parts of `rect` that no view after the first covers. They do not overlap.
std::vector<PixelRect> uncovered_parts(const Scene& scene, const PixelRect& rect);

}  // namespace isolens::gui
