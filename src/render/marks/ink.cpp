#include "render/marks/ink.h"

#include <algorithm>

#include "render/marks/lettering.h"

namespace isolens {
namespace {

/// Turns it a quarter of a turn anticlockwise.
Coverage turned_left(const Coverage& from) {
  Coverage to{{from.size.y, from.size.x}, from.values};
  for (int y = 0; y < to.size.y; ++y) {
    for (int x = 0; x < to.size.x; ++x)
      to.values[static_cast<size_t>(y) * to.size.x + x] =
          from.values[static_cast<size_t>(x) * from.size.x + (from.size.x - 1 - y)];
  }
  return to;
}

/// Steps that spread to four neighbours and to eight, in turn, make nearly a disc.
Coverage spread(Coverage coverage, int pixels) {
  const auto spread_along = [](const std::vector<uint8_t>& from, std::vector<uint8_t>& to, size_t stride) {
    for (size_t place = stride; place < from.size(); ++place)
      to[place] = std::max(to[place], from[place - stride]);
    for (size_t place = stride; place < from.size(); ++place)
      to[place - stride] = std::max(to[place - stride], from[place]);
  };
  for (int step = 0; step < pixels; ++step) {
    std::vector<uint8_t> before = coverage.values;
    spread_along(before, coverage.values, 1);
    if (step % 2 == 0) before = coverage.values;
    spread_along(before, coverage.values, coverage.size.x);
  }
  return coverage;
}

}  // namespace

Image clear_image(int width, int height) {
  return {width, height, std::vector(static_cast<size_t>(width) * height, Colour{0, 0, 0, 0})};
}

Sprite clear_sprite(const kernels::PixelRect& rect, glm::dvec2 low, glm::dvec2 high) {
  const glm::dvec2 end(rect.right, rect.bottom);
  const glm::ivec2 first = glm::clamp(glm::floor(low), glm::dvec2(0), end);
  const glm::ivec2 size = glm::ivec2(glm::clamp(glm::ceil(high), glm::dvec2(first), end)) - first;
  return {first.x, first.y, clear_image(size.x, size.y)};
}

Colour rim_on(Colour background) {
  const Colour ground = background.alpha == 0 ? light_ink : background;
  return {ground.red, ground.green, ground.blue, 200};
}

void draw_legibly(Image& image, const Strokes& strokes, double pen_radius, Colour background) {
  draw_strokes(image, strokes, 2.2 * pen_radius, rim_on(background));
  draw_strokes(image, strokes, pen_radius, ink_on(background));
}

void draw_text(Image& image, const Graphic::Text& text, Colour colour, std::optional<Colour> rim) {
  constexpr double rim_share = 0.12;
  if (image.pixels.empty()) return;
  const Coverage letters =
      text.is_turned
          ? turned_left(typeset(text.text, text.type, {image.height, image.width},
                                {image.height - text.bounds.high.y, text.bounds.low.x}, text.alignment))
          : typeset(text.text, text.type, {image.width, image.height}, text.bounds.low, text.alignment);
  if (rim)
    draw_coverage(image, spread(letters, static_cast<int>(std::ceil(rim_share * text.type.size))).values,
                  *rim);
  draw_coverage(image, letters.values, colour);
}

double ShortLabel::width() const {
  return lettering == Lettering::type ? text_extent(text, {height / capital_share}).x
                                      : lettering_width(text, height);
}

void ShortLabel::draw(Image& image, glm::dvec2 centre, Colour colour, std::optional<Colour> rim,
                      double weight) const {
  if (lettering == Lettering::type) {
    Graphic graphic;
    graphic.add_text(std::string(text), {height / capital_share, weight > 1}, centre, {0.5, 0.5});
    draw_text(image, graphic.texts.front(), colour, rim);
    return;
  }
  const Strokes strokes = isolens::lettering(text, centre, height);
  if (rim) draw_strokes(image, strokes, 3.5 * letter_pen * height, *rim);
  draw_strokes(image, strokes, weight * letter_pen * height, colour);
}

}  // namespace isolens
