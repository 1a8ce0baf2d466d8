#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "render/marks/ink.h"
#include "render/marks/lettering.h"
#include "render/marks/mark_list.h"
#include "scene/colours/colour_maps.h"

namespace isolens {
namespace {

/// Labels the ends and the middle, with as few digits as give each to a five-hundredth of the range.
std::array<std::string, 3> tick_labels(const glm::dvec2& range) {
  const double allowed = std::abs(range.y - range.x) / 500;
  int digits = 3;
  double error = std::max(std::abs(range.x), std::abs(range.y)) / 200;
  for (; digits < 15 && error > allowed; ++digits) error /= 10;
  const auto label = [&](double value) { return fmt::format("{:.{}g}", value + 0.0, digits); };
  return {label(range.x), label(range.x / 2 + range.y / 2), label(range.y)};
}

}  // namespace

std::vector<Sprite> ColourBarMark::sprites() const {
  const int short_side = std::min(area.x, area.y);
  const double text_height = 0.019 * short_side;
  const double pen = letter_pen * text_height;
  const auto labels = tick_labels(runs_down ? glm::dvec2(range.y, range.x) : range);
  double widest = lettering_width(title, text_height) - 2.4 * text_height;
  for (const std::string& label : labels) widest = std::max(widest, lettering_width(label, text_height));

  const int height = rows == 1 ? short_side * 3 / 5 : short_side * 4 / 5 / rows;
  const int width = std::min(static_cast<int>(widest + 5 * text_height), area.x);
  const int right = width - static_cast<int>(2 * text_height);
  const int left = std::max(right - static_cast<int>(1.5 * text_height), 0);
  const int top = static_cast<int>((rows > 1 && title.empty() ? 1.2 : 3.2) * text_height);
  const int bottom = height - top;
  Image image = clear_image(width, height);
  for (int y = top; y < bottom && left < right; ++y) {
    std::fill_n(image.pixels.begin() + static_cast<ptrdiff_t>(y) * width + left, right - left,
                map_swatch(map, (runs_down ? y + 0.5 - top : bottom - y - 0.5) / (bottom - top)));
  }

  const auto ending_at = [&](std::string_view text, double x, double y) {
    return lettering(text, {x - lettering_width(text, text_height) / 2, y}, text_height);
  };
  Strokes strokes = ending_at(title, right, 1.2 * text_height);
  for (size_t tick = 0; tick < labels.size(); ++tick) {
    const double y = std::floor(bottom - 1 + (top + 1 - bottom) * static_cast<double>(tick) / 2) + 0.5;
    strokes.push_back({{left - 0.45 * text_height, y}, {left - 2.2 * pen, y}});
    std::ranges::move(ending_at(labels[tick], left - 0.9 * text_height, y), std::back_inserter(strokes));
  }
  draw_legibly(image, strokes, pen, background);
  // A grey frame holds a white or a black end apart from any background.
  draw_strokes(image, {{{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}}}, pen / 2,
               {0x80, 0x84, 0x8c});
  return {{area.x - width, (area.y - rows * height) / 2 + row * height, std::move(image)}};
}

}  // namespace isolens
