#include "render/marks/slice_labels.h"

#include <fmt/format.h>

#include <cmath>

#include "render/marks/ink.h"
#include "render/marks/lettering.h"
#include "scene/views/slice_layout.h"

namespace isolens {
namespace {

constexpr Colour label_colour{0xc8, 0xce, 0xda};
constexpr Colour rim_colour{0x0d, 0x0f, 0x13, 230};

/// `side` is -1, 0 or 1 for each of x and y: the edge of the view that the text keeps to, or its middle.
void add_label(std::vector<Sprite>& sprites, const SliceView& view, glm::ivec2 side, std::string_view text,
               Colour colour, bool has_rim) {
  const double height = view.text_height;
  const glm::ivec2 size(std::ceil(lettering_width(text, height) + height), std::ceil(1.9 * height));
  const glm::ivec2 spare = glm::ivec2(view.rect.width(), view.rect.height()) - size;
  // A corner's text leaves the middle of its edge to a letter.
  const bool is_corner = side.x != 0 && side.y != 0;
  if (text.empty() || spare.x < (is_corner ? size.x : 0) || spare.y < 0) return;
  Image image = clear_image(size.x, size.y);
  const Strokes strokes = lettering(text, glm::dvec2(size) / 2.0, height);
  if (has_rim) draw_strokes(image, strokes, 3.5 * letter_pen * height, rim_colour);
  draw_strokes(image, strokes, letter_pen * height, colour);
  const glm::ivec2 corner = glm::ivec2(view.rect.left, view.rect.top) + spare * (side + 1) / 2;
  sprites.push_back({corner.x, corner.y, std::move(image)});
}

}  // namespace

std::vector<Sprite> slice_labels(const Scene& scene) {
  constexpr double least_legible_height = 4;
  const std::vector<SliceView> views = slice_views(scene);
  if (views.empty() || views.front().text_height < least_legible_height) return {};
  const SlicePanel& slices = scene.view().slices;
  const glm::dvec2 window = scene.slices().window;
  std::vector<Sprite> sprites;
  const auto add = [&](const SliceView& view, glm::ivec2 side, std::string_view text,
                       Colour colour = label_colour) {
    add_label(sprites, view, side, text, colour, !slices.is_fitted());
  };
  for (const SliceView& view : views) {
    const int axis = view.across.axis;
    const std::string place =
        has_axis(slices.projected, axis) ? "MIP" : std::to_string(slice_cursor(scene)[axis]);
    add(view, {-1, -1}, fmt::format("{} {}", view.across.plane, place), view.across.colour);
    const int up = view.looks_from_below ? 1 : -1;
    add(view, {-1, 0}, view.horizontal.low_end);
    add(view, {1, 0}, view.horizontal.high_end);
    add(view, {0, -up}, view.vertical.low_end);
    add(view, {0, up}, view.vertical.high_end);
  }
  add(views.back(), {-1, 1}, fmt::format("W {:.5g}", window.y - window.x));
  add(views.back(), {1, 1}, fmt::format("L {:.5g}", window.x / 2 + window.y / 2));
  if (slices.zoom != 1) add(views.front(), {1, -1}, fmt::format("Zoom {:.3g}", slices.zoom));
  return sprites;
}

}  // namespace isolens
