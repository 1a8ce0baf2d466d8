#include "render/marks/ink.h"

namespace isolens {

bool is_light(Colour background) {
  return background.alpha == 0 || 2 * background.red + 7 * background.green + background.blue > 1280;
}

Image clear_image(int width, int height) {
  return {width, height, std::vector(static_cast<size_t>(width) * height, Colour{0, 0, 0, 0})};
}

void draw_legibly(Image& image, const Strokes& strokes, double pen_radius, Colour background) {
  const Colour ground = background.alpha == 0 ? light_ink : background;

  draw_strokes(image, strokes, 2.2 * pen_radius, {ground.red, ground.green, ground.blue, 200});
  draw_strokes(image, strokes, pen_radius, is_light(ground) ? dark_ink : light_ink);
}

}  // namespace isolens
