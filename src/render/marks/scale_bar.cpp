#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/marks/ink.h"
#include "render/marks/lettering.h"
#include "render/marks/mark_list.h"
#include "scene/figure/ticks.h"

namespace isolens {

std::vector<Sprite> ScaleBarMark::sprites() const {
  const int short_side = std::min(area.x, area.y);
  const double longest = scale_bar_share * half_extent;
  if (!std::isnormal(longest)) return {};
  const double length = round_length(longest);
  const double bar = length / (2 * half_extent) * short_side;
  const std::string label = fmt::format("{:g}{}", length, unit_after(length, units));
  const double text_height = 0.022 * short_side;
  const double margin = 0.04 * short_side;
  const double content = std::max(bar, lettering_width(label, text_height));
  const int width = std::min(static_cast<int>(content + 2 * margin), short_side * 3 / 4);
  const int height = short_side / 9;

  const double middle = width - margin - content / 2;
  // A thin line is sharp where it runs through the centres of pixels.
  const double y = std::floor(height - margin) + 0.5;
  const double tick = 0.3 * text_height;
  Strokes strokes = lettering(label, {middle, y - 1.3 * text_height}, text_height);
  strokes.push_back({{middle - bar / 2, y}, {middle + bar / 2, y}});
  for (const double x : {middle - bar / 2, middle + bar / 2})
    strokes.push_back({{x, y - tick}, {x, y + tick}});

  Image image = clear_image(width, height);
  draw_legibly(image, strokes, letter_pen * text_height, background);
  return {{area.x - width, area.y - height, std::move(image)}};
}

}  // namespace isolens
