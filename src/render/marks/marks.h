// What the marks over a picture share. Each is placed in `view_rect`, and sized by its short side.
#pragma once

#include <vector>

#include "render/marks/canvas.h"
#include "render/marks/sprite.h"
#include "scene/scene.h"

namespace isolens {

inline constexpr Colour dark_ink{0x17, 0x1a, 0x21};
inline constexpr Colour light_ink{0xff, 0xff, 0xff};

Image clear_image(int width, int height);
/// In ink that suits the background, with a rim of the background that keeps it legible over a surface.
void draw_legibly(Image& image, const Strokes& strokes, double pen_radius, Colour background);

Sprite colour_bar(const Scene& scene);
/// A line as strips, so that a long diagonal takes few pixels; and its length.
std::vector<Sprite> ruler_sprites(const Scene& scene, const Ruler& ruler);

}  // namespace isolens
