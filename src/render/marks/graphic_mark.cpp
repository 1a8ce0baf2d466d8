#include <algorithm>

#include "render/marks/canvas.h"
#include "render/marks/ink.h"
#include "render/marks/mark_list.h"
#include "scene/colours/colour_maps.h"

namespace isolens {
namespace {

void fill_patch(Image& image, const Graphic::Patch& patch, glm::dvec2 origin) {
  const glm::dvec2 size(image.width, image.height);
  const glm::ivec2 first = glm::clamp(glm::round(patch.bounds.low - origin), glm::dvec2(0), size);
  const glm::ivec2 end = glm::clamp(glm::round(patch.bounds.high - origin), glm::dvec2(first), size);
  for (int y = first.y; y < end.y; ++y) {
    const double height = (patch.bounds.high.y - origin.y - y - 0.5) / patch.bounds.size().y;
    std::fill_n(
        image.pixels.begin() + static_cast<ptrdiff_t>(y) * image.width + first.x, end.x - first.x,
        patch.map ? map_swatch(*patch.map, glm::mix(patch.shares.x, patch.shares.y, height)) : patch.colour);
  }
}

}  // namespace

std::vector<Sprite> GraphicMark::sprites() const {
  const Colour ink = ink_on(background);
  const std::optional<Colour> rim = graphic.has_rim ? std::optional(rim_on(background)) : std::nullopt;
  std::vector<Sprite> all;
  const auto add = [&](const Bounds& bounds) -> Sprite& {
    return all.emplace_back(clear_sprite({0, 0, area.x, area.y}, bounds.low, bounds.high));
  };
  for (const Graphic::Patch& patch : graphic.patches) {
    Sprite& sprite = add(patch.bounds);
    fill_patch(sprite.image, patch, {sprite.x, sprite.y});
  }
  for (Graphic::Line line : graphic.lines) {
    Bounds bounds{line.points.front(), line.points.front()};
    for (const glm::dvec2& point : line.points) bounds = bounds.joined({point, point});
    Sprite& sprite = add(bounds.widened(2.5 * line.pen + 1));
    for (glm::dvec2& point : line.points) point -= glm::dvec2(sprite.x, sprite.y);
    if (rim && graphic.grip.kind == Graphic::Grip::Kind::annotation && line.points.size() > 1)
      draw_strokes(sprite.image, {line.points}, 2.2 * line.pen, *rim);
    draw_strokes(sprite.image, {line.points}, line.pen, ink);
  }
  for (Graphic::Text text : graphic.texts) {
    // Accents, tails and scripts reach beyond the text's bounds.
    Sprite& sprite = add(text.bounds.widened(0.6 * text.type.size));
    text.bounds = {text.bounds.low - glm::dvec2(sprite.x, sprite.y),
                   text.bounds.high - glm::dvec2(sprite.x, sprite.y)};
    draw_text(sprite.image, text, ink, rim);
  }
  return all;
}

}  // namespace isolens
