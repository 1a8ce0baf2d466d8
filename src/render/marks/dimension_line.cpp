#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <span>

#include "render/marks/ink.h"
#include "render/marks/lettering.h"
#include "render/marks/mark_list.h"

namespace isolens {
namespace {

constexpr Colour ruler_colour{0xff, 0xd2, 0x3c};

/// The line is drawn in strips, so that a long diagonal takes few pixels.
void add_line(const kernels::PixelRect& rect, glm::dvec2 from, glm::dvec2 to, double pen,
              std::vector<Sprite>& strips) {
  constexpr int strips_per_side = 16;
  const double reach = 4.5 * pen + 1;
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
}

/// Draws the arc of an angle, and returns the direction from its corner away from both arms.
glm::dvec2 add_arc(const kernels::PixelRect& rect, std::span<const glm::dvec2> points, double text_height,
                   std::vector<Sprite>& sprites) {
  constexpr int halvings = 4;
  const glm::dvec2 first = points[0] - points[1];
  const glm::dvec2 last = points[2] - points[1];
  const double radius = std::min({2.2 * text_height, glm::length(first), glm::length(last)});
  if (radius < 1) return {0, -1};
  std::vector<glm::dvec2> arc{glm::normalize(first), glm::normalize(last)};
  for (int round = 0; round < halvings; ++round) {
    for (size_t gap = arc.size() - 1; gap > 0; --gap) {
      const glm::dvec2 sum = arc[gap - 1] + arc[gap];
      // A straight angle has no middle of its own.
      const glm::dvec2 middle =
          glm::length(sum) > 1e-6 ? glm::normalize(sum) : glm::dvec2(-arc[gap].y, arc[gap].x);
      arc.insert(arc.begin() + static_cast<ptrdiff_t>(gap), middle);
    }
  }
  const glm::dvec2 away = -arc[arc.size() / 2];
  const double pen = letter_pen * text_height;
  Sprite& sprite =
      sprites.emplace_back(clear_sprite(rect, points[1] - radius - 3 * pen, points[1] + radius + 3 * pen));
  for (glm::dvec2& point : arc) point = points[1] + point * radius - glm::dvec2(sprite.x, sprite.y);
  draw_strokes(sprite.image, {arc}, 1.7 * pen, dark_ink);
  draw_strokes(sprite.image, {arc}, 0.7 * pen, ruler_colour);
  return away;
}

}  // namespace

std::vector<Sprite> DimensionMark::sprites() const {
  const kernels::PixelRect rect{0, 0, area.x, area.y};
  const double pen = letter_pen * text_height;
  const ShortLabel text{label, text_height, lettering};
  const glm::dvec2 half(text.width() / 2, 0);
  const double radius = 1.05 * text_height;
  const glm::dvec2 from = points[0];
  const glm::dvec2 to = points[1];
  std::vector<Sprite> all;
  glm::dvec2 centre = (from + to) / 2.0;
  if (points.size() > 2) {
    centre = to + add_arc(rect, points, text_height, all) * (half + 2 * radius);
  } else if (glm::distance(from, to) < 2 * half.x + 5 * radius) {
    // A short line would be hidden by a label on its middle.
    centre.y = std::min(from.y, to.y) - 2 * radius;
  }
  for (size_t end = 1; end < points.size(); ++end) add_line(rect, points[end - 1], points[end], pen, all);
  if (!label.empty()) {
    Sprite& sprite =
        all.emplace_back(clear_sprite(rect, centre - half - radius - 1.0, centre + half + radius + 1.0));
    const glm::dvec2 inner = centre - glm::dvec2(sprite.x, sprite.y);
    draw_strokes(sprite.image, {{inner - half, inner + half}}, radius, dark_ink);
    text.draw(sprite.image, inner, ruler_colour);
  }
  for (Sprite& sprite : all) {
    sprite.x += origin.x;
    sprite.y += origin.y;
  }
  return all;
}

}  // namespace isolens
