#include "gui/picture/placement.h"

#include <algorithm>
#include <cmath>

namespace isolens::gui {

std::optional<glm::ivec2> Placement::pixel_at(glm::dvec2 point) const {
  if (point.x < visible.left || point.x >= visible.right || point.y < visible.top ||
      point.y >= visible.bottom) {
    return std::nullopt;
  }
  return glm::ivec2((point.x - whole.left) * image_size.x / whole.width(),
                    (point.y - whole.top) * image_size.y / whole.height());
}

Placement place_image(glm::ivec2 image_size, const PixelRect& viewport, int margin, bool actual_size) {
  if (viewport.empty() || image_size.x < 1 || image_size.y < 1) return {};
  const auto fitting = [&](int inset) {
    return std::min(std::max(viewport.width() - 2.0 * inset, 1.0) / image_size.x,
                    std::max(viewport.height() - 2.0 * inset, 1.0) / image_size.y);
  };
  const bool just_fits = fitting(0) >= 1 && fitting(margin) <= 1;
  const double magnification = actual_size || just_fits ? 1 : fitting(margin);
  const auto on_screen = [&](int side) {
    return std::max(static_cast<int>(std::lround(side * magnification)), 1);
  };
  const glm::ivec2 size(on_screen(image_size.x), on_screen(image_size.y));
  const int left = viewport.left + (viewport.width() - size.x) / 2;
  const int top = viewport.top + (viewport.height() - size.y) / 2;
  return {.image_size = image_size,
          .whole = {left, top, left + size.x, top + size.y},
          .visible = {std::max(left, viewport.left), std::max(top, viewport.top),
                      std::min(left + size.x, viewport.right), std::min(top + size.y, viewport.bottom)},
          .magnification = magnification};
}

}  // namespace isolens::gui
