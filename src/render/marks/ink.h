// The pens and the type that the marks over a picture share.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/draw_options.h"
#include "render/marks/canvas.h"
#include "render/marks/sprite.h"
#include "scene/figure/figure.h"
#include "scene/figure/graphic.h"

namespace isolens {

Image clear_image(int width, int height);
/// The pixels of `rect` from `low` to `high`, which may lie anywhere.
Sprite clear_sprite(const kernels::PixelRect& rect, glm::dvec2 low, glm::dvec2 high);

/// A rim of this colour keeps ink legible over a surface.
Colour rim_on(Colour background);
/// Draws in ink that suits the background, with such a rim.
void draw_legibly(Image& image, const Strokes& strokes, double pen_radius, Colour background);

void draw_text(Image& image, const Graphic::Text& text, Colour colour, std::optional<Colour> rim);

/// A short label in either lettering, whose capitals are `height` high.
struct ShortLabel {
  std::string_view text;
  double height = 0;
  Lettering lettering = Lettering::strokes;

  double width() const;
  /// `weight` scales the pen's radius, and above 1 makes type strong.
  void draw(Image& image, glm::dvec2 centre, Colour colour, std::optional<Colour> rim = std::nullopt,
            double weight = 1) const;
};

}  // namespace isolens
