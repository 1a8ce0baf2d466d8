// Where the image goes on the screen. Everything is in framebuffer pixels, with y down.
#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "kernels/draw_options.h"

namespace isolens::gui {

using kernels::PixelRect;

struct Placement {
  glm::ivec2 image_size{0};
  /// The whole image, which at actual size may reach beyond the viewport.
  PixelRect whole;
  PixelRect visible;
  /// The number of screen pixels along the side of one image pixel.
  double magnification = 1;

  /// Returns the image's pixel under a point, or nothing if the point is beside the image.
  std::optional<glm::ivec2> pixel_at(glm::dvec2 point) const;
  bool operator==(const Placement&) const = default;
};

/// Centres the image at its true aspect: as large as fits inside `margin`, or pixel for pixel if that is
/// asked for or is within the margin's width of it.
Placement place_image(glm::ivec2 image_size, const PixelRect& viewport, int margin, bool actual_size);

}  // namespace isolens::gui
