#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/marks/ink.h"
#include "render/marks/lettering.h"
#include "render/marks/mark_list.h"

namespace isolens {
namespace {

constexpr Colour ruler_colour{0xff, 0xd2, 0x3c};

/// The pixels of `rect` from `low` to `high`, which may lie anywhere.
Sprite clear_sprite(const kernels::PixelRect& rect, glm::dvec2 low, glm::dvec2 high) {
  const glm::dvec2 end(rect.right, rect.bottom);
  const glm::ivec2 first = glm::clamp(glm::floor(low), glm::dvec2(0), end);
  const glm::ivec2 size = glm::ivec2(glm::clamp(glm::ceil(high), glm::dvec2(first), end)) - first;
  return {first.x, first.y, clear_image(size.x, size.y)};
}

}  // namespace

std::vector<Sprite> DimensionMark::sprites() const {
  // The line is drawn in strips, so that a long diagonal takes few pixels.
  constexpr int strips_per_side = 16;
  const kernels::PixelRect rect{0, 0, area.x, area.y};
  const double text_height = 0.022 * std::min(rect.width(), rect.height());
  const double pen = letter_pen * text_height;
  const double reach = 4.5 * pen + 1;

  std::vector<Sprite> strips;
  const auto x_at = [&](double y, double if_level) {
    if (from.y == to.y) return if_level;
    return glm::mix(from.x, to.x, std::clamp((y - from.y) / (to.y - from.y), 0.0, 1.0));
  };
  const int strip = rect.height() / strips_per_side + 1;
  for (int top = 0; top < rect.bottom; top += strip) {
    if (top > std::max(from.y, to.y) + reach || top + strip < std::min(from.y, to.y) - reach) continue;
    const double first = x_at(top - reach, from.x);
    const double last = x_at(top + strip + reach, to.x);
    Sprite& sprite = strips.emplace_back(clear_sprite(rect, {std::min(first, last) - reach, top},
                                                      {std::max(first, last) + reach, top + strip}));
    const glm::dvec2 corner(sprite.x, sprite.y);
    for (const auto& [rim, colour] : {std::pair{pen, dark_ink}, std::pair{0.0, ruler_colour}}) {
      draw_strokes(sprite.image, {{from - corner, to - corner}}, pen + rim, colour);
      draw_strokes(sprite.image, {{from - corner}, {to - corner}}, 3.5 * pen + rim, colour);
    }
  }
  if (length == 0) return strips;

  const std::string label = fmt::format("{:.4g}{}{}", length, units.empty() ? "" : " ", units);
  const glm::dvec2 middle = (from + to) / 2.0;
  const glm::dvec2 half(lettering_width(label, text_height) / 2, 0);
  const double radius = 1.05 * text_height;
  // A short line would be hidden by a label on its middle.
  const bool is_short = glm::distance(from, to) < 2 * half.x + 5 * radius;
  const glm::dvec2 centre(middle.x, is_short ? std::min(from.y, to.y) - 2 * radius : middle.y);
  Sprite& sprite =
      strips.emplace_back(clear_sprite(rect, centre - half - radius - 1.0, centre + half + radius + 1.0));
  const glm::dvec2 inner = centre - glm::dvec2(sprite.x, sprite.y);
  draw_strokes(sprite.image, {{inner - half, inner + half}}, radius, dark_ink);
  draw_strokes(sprite.image, lettering(label, inner, text_height), pen, ruler_colour);
  return strips;
}

}  // namespace isolens
