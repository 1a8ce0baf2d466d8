// Converts between points of the window and points of the image, wherever and however large it is shown.
#pragma once

#include "gui/picture/views.h"
#include "gui/window/layout.h"

namespace isolens::gui {

inline glm::dvec2 in_pixels(ImVec2 point) {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  return {point.x * scale.x, point.y * scale.y};
}

inline glm::dvec2 magnification_of(const Placement& placement) {
  return glm::dvec2(placement.whole.width(), placement.whole.height()) / glm::dvec2(placement.image_size);
}

/// Returns the point under the middle of the screen's pixel that the pointer is on. It may lie beyond the
/// image.
inline glm::dvec2 pointer_in_image(const Placement& placement) {
  const glm::dvec2 corner(placement.whole.left, placement.whole.top);
  return (in_pixels(ImGui::GetIO().MousePos) + 0.5 - corner) / magnification_of(placement);
}

inline ImVec2 in_window(const Placement& placement, const glm::dvec2& image_point) {
  const glm::vec2 pixels(glm::dvec2(placement.whole.left, placement.whole.top) +
                         image_point * magnification_of(placement));
  return ImVec2(pixels.x, pixels.y) / ImGui::GetIO().DisplayFramebufferScale;
}

inline Area area_in_window(const Placement& placement, const PixelRect& image_rect) {
  const ImVec2 corner = in_window(placement, {image_rect.left, image_rect.top});
  return {corner, in_window(placement, {image_rect.right, image_rect.bottom}) - corner};
}

/// Returns the view of the picture on the screen that the pointer is on, if it is on one.
std::optional<PointedView> view_under_pointer(const Workspace& workspace);

}  // namespace isolens::gui
