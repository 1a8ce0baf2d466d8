#include "render/marks/slice_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "render/marks/ink.h"
#include "render/marks/lettering.h"
#include "scene/renderings.h"
#include "scene/views/slice_layout.h"
#include "volume/unit_symbol.h"
#include "volume/value_scale.h"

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

/// A scan's position has the letter of its side in place of a sign, so it reads alike in LPS and RAS. An
/// oblique slice has the position of the cursor.
std::string position_label(const Scene& scene, const SliceView& view) {
  const Volume& volume = *view.volume;
  const auto axes = named_axes(volume);
  const auto world_axis =
      static_cast<int>(std::ranges::find(axes, view.across.axis, &NamedAxis::axis) - axes.begin());
  const double position = world_position(volume, slice_cursor(scene))[world_axis];
  const double step = glm::length(volume.index_to_world[view.across.axis]);
  if (volume.is_lps) {
    return fmt::format("{} {:.{}f} {}", position < 0 ? view.across.low_end : view.across.high_end,
                       std::abs(position), std::clamp(static_cast<int>(std::ceil(-std::log10(step))), 1, 6),
                       unit_symbol(volume));
  }
  // Rounding leaves a trace where the position is zero.
  const double shown = std::abs(position) < step * 1e-6 ? 0 : position;
  const int digits = 3 + static_cast<int>(std::log10(std::abs(shown) / step + 1));
  return fmt::format("{:.{}g}{}{}", shown, digits, volume.units.empty() ? "" : " ", unit_symbol(volume));
}

}  // namespace

std::vector<Sprite> slice_labels(const Scene& scene) {
  constexpr double least_legible_height = 4;
  const std::vector<SliceView> views = slice_views(scene);
  if (views.empty() || views.front().text_height < least_legible_height) return {};
  const SlicePanel& slices = scene.view().slices;
  const glm::dvec2 window = scene.slices().window;
  const Volume& volume = *views.front().volume;
  const bool shows_positions = slices.shows_positions && volume.has_geometry;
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
    if (shows_positions && !has_axis(slices.projected, axis))
      add(view, {1, -1}, position_label(scene, view), view.across.colour);
    const int up = view.looks_from_below ? 1 : -1;
    add(view, {-1, 0}, view.horizontal.low_end);
    add(view, {1, 0}, view.horizontal.high_end);
    add(view, {0, -up}, view.vertical.low_end);
    add(view, {0, up}, view.vertical.high_end);
  }
  // Channels have ranges of their own.
  if (!slices_show_channels(scene)) {
    add(views.back(), {-1, 1}, fmt::format("W {:.5g}", window.y - window.x));
    add(views.back(), {1, 1},
        fmt::format("L {:.{}g}", window.x / 2 + window.y / 2,
                    scale_for(volume, window).is_identity() ? 5 : 11));
  }
  if (slices.zoom != 1)
    add(views.front(), {1, shows_positions ? 1 : -1}, fmt::format("Zoom {:.3g}", slices.zoom));
  return sprites;
}

}  // namespace isolens
