// The colours and the pen that the marks over a picture share.
#pragma once

#include "render/marks/canvas.h"

namespace isolens {

inline constexpr Colour dark_ink{0x17, 0x1a, 0x21};
inline constexpr Colour light_ink{0xff, 0xff, 0xff};

/// Whether dark ink suits a background. A transparent one is taken for paper.
bool is_light(Colour background);

Image clear_image(int width, int height);
/// Draws in ink that suits the background, with a rim of the background that keeps it legible over a surface.
void draw_legibly(Image& image, const Strokes& strokes, double pen_radius, Colour background);

}  // namespace isolens
