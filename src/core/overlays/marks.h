// What the marks over a picture share. Each is placed in `view_rect`, and sized by its short side.
#pragma once

#include <vector>

#include "core/overlays/canvas.h"
#include "core/patch.h"
#include "core/scene.h"

namespace isolens {

inline constexpr Colour dark_ink{0x17, 0x1a, 0x21};
inline constexpr Colour light_ink{0xff, 0xff, 0xff};

Image clear_image(int width, int height);
/// In ink that suits the background, with a rim of the background that keeps it legible over a surface.
void draw_legibly(Image& image, const Strokes& strokes, double pen_radius, Colour background);

Patch colour_bar(const Scene& scene);
/// A line as strips, so that a long diagonal takes few pixels; and its length.
std::vector<Patch> ruler_patches(const Scene& scene, const Ruler& ruler);

}  // namespace isolens
