#include "render/marks/slice_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/main_axis.h"
#include "render/labels/label_palette.h"
#include "render/marks/ink.h"
#include "scene/renderings.h"
#include "scene/views/slice_layout.h"
#include "volume/unit_symbol.h"
#include "volume/value_scale.h"

namespace isolens {
namespace {

constexpr Colour label_colour{0xc8, 0xce, 0xda};
constexpr Colour dark_ground{0x0d, 0x0f, 0x13};
constexpr uint8_t rim_alpha = 230;

/// `side` is -1, 0 or 1 for each of x and y: the edge of the view that the text keeps to, or its middle.
void add_label(std::vector<Sprite>& sprites, const SliceView& view, glm::ivec2 side, const ShortLabel& label,
               Colour colour, std::optional<Colour> rim) {
  const double height = view.text_height;
  const glm::ivec2 size(std::ceil(label.width() + height), std::ceil(1.9 * height));
  const glm::ivec2 spare = glm::ivec2(view.rect.width(), view.rect.height()) - size;
  // A corner's text leaves the middle of its edge to a letter.
  const bool is_corner = side.x != 0 && side.y != 0;
  if (label.text.empty() || spare.x < (is_corner ? size.x : 0) || spare.y < 0) return;
  Image image = clear_image(size.x, size.y);
  if (rim) rim->alpha = rim_alpha;
  label.draw(image, glm::dvec2(size) / 2.0, colour, rim);
  const glm::ivec2 corner = glm::ivec2(view.rect.left, view.rect.top) + spare * (side + 1) / 2;
  sprites.push_back({corner.x, corner.y, std::move(image)});
}

/// A scan's position has the letter of its side in place of a sign, so it reads alike in LPS and RAS. A
/// tilted slice has the position of the cursor.
std::string position_label(const Scene& scene, const SliceView& view) {
  const Volume& volume = *view.volume;
  const auto axes = named_axes(volume);
  const auto world_axis =
      static_cast<int>(std::ranges::find(axes, view.across.axis, &NamedAxis::axis) - axes.begin());
  glm::ivec3 voxel = slice_cursor(scene);
  voxel[view.across.axis] = view.index;
  const double position = world_position(volume, voxel)[world_axis];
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

/// Names the world axis that an oblique slice most nearly follows toward one of its edges.
std::string_view letter_toward(const SliceView& view, const glm::dvec2& edge) {
  const glm::dvec3 way = view.volume->index_to_world * view.to_even * glm::dvec4(edge, 0, 0);
  const int axis = main_axis_of(way);
  const NamedAxis named = named_axes(*view.volume)[axis];
  return way[axis] > 0 ? named.high_end : named.low_end;
}

/// An oblique slice states how far it lies from the world's origin, along the line of sight.
std::string offset_label(const SliceView& view) {
  const glm::dmat4 to_world = view.volume->index_to_world * view.to_even;
  const double offset = glm::dot(glm::dvec3(to_world[3]), glm::normalize(glm::dvec3(to_world[2])));
  return fmt::format("{:.4g} {}", offset, view.volume->units.empty() ? "" : unit_symbol(*view.volume));
}

struct SliceCaption {
  glm::ivec2 side;
  std::string text;
  Colour colour = label_colour;
};

std::vector<SliceCaption> captions_of_tile(const Scene& scene, const SliceView& view, bool is_first) {
  std::string place = view.volume->has_geometry ? position_label(scene, view) : std::to_string(view.index);
  std::vector<SliceCaption> captions{{{0, 1}, view.is_oblique ? offset_label(view) : std::move(place)}};
  if (!is_first) return captions;
  captions.push_back(
      {{-1, -1}, std::string(view.is_oblique ? letter_toward(view, {-1, 0}) : view.horizontal.low_end)});
  captions.push_back(
      {{1, -1}, std::string(view.is_oblique ? letter_toward(view, {1, 0}) : view.horizontal.high_end)});
  return captions;
}

std::vector<SliceCaption> captions_of_slice(const Scene& scene, const SliceView& view, bool shows_position) {
  if (view.is_oblique) {
    std::vector<SliceCaption> captions{{{-1, -1}, "Clip plane"}};
    for (const glm::ivec2 side : {glm::ivec2(-1, 0), {1, 0}, {0, -1}, {0, 1}})
      captions.push_back({side, std::string(letter_toward(view, side))});
    return captions;
  }
  const std::string place = view.is_projection ? "MIP" : std::to_string(view.index);
  const int up = view.looks_from_below ? 1 : -1;
  return {
      {{-1, -1}, fmt::format("{} {}", view.across.plane, place), view.across.colour},
      {{1, -1}, shows_position && !view.is_projection ? position_label(scene, view) : "", view.across.colour},
      {{-1, 0}, std::string(view.horizontal.low_end)},
      {{1, 0}, std::string(view.horizontal.high_end)},
      {{0, -up}, std::string(view.vertical.low_end)},
      {{0, up}, std::string(view.vertical.high_end)}};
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
  const Colour ground = slice_ground(scene);
  const bool is_mosaic = slices.layout == SliceLayout::mosaic;
  const auto add = [&](const SliceView& view, glm::ivec2 side, std::string_view text,
                       Colour colour = label_colour) {
    // On paper, the same hues at half their brightness stand out.
    const auto half = [](uint8_t part) { return static_cast<uint8_t>(part / 2); };
    const bool is_on_paper = is_light(ground) && slices.is_fitted();
    add_label(sprites, view, side, {text, view.text_height, scene.figure.lettering},
              is_on_paper ? Colour{half(colour.red), half(colour.green), half(colour.blue)} : colour,
              slices.is_fitted() ? std::nullopt : std::optional(dark_ground));
  };
  for (const SliceView& view : views) {
    for (const auto& [side, text, colour] : is_mosaic ? captions_of_tile(scene, view, &view == &views.front())
                                                      : captions_of_slice(scene, view, shows_positions))
      add(view, side, text, colour);
  }
  // Channels have ranges of their own, and labels have none.
  const bool is_covered =
      std::ranges::any_of(scene.label_maps(), [&](const LabelMap& map) { return covers_slices(scene, map); });
  if (slices.shows_window && !slices_show_channels(scene) && !is_covered) {
    const int edge = is_mosaic && views.size() > 1 ? -1 : 1;
    // Beside the letters of a patient's sides, "L" reads as left. Only the lettering of release 0.1 keeps it.
    const bool has_words = scene.figure.lettering == Lettering::type;
    add(views.back(), {-1, edge}, fmt::format("{} {:.5g}", has_words ? "Window" : "W", window.y - window.x));
    add(views.back(), {1, edge},
        fmt::format("{} {:.{}g}", has_words ? "Centre" : "L", window.x / 2 + window.y / 2,
                    scale_for(volume, window).is_identity() ? 5 : 11));
  }
  if (slices.zoom != 1)
    add(views.front(), {1, shows_positions ? 1 : -1}, fmt::format("Zoom {:.3g}", slices.zoom));
  return sprites;
}

Colour slice_ground(const Scene& scene) {
  const SlicePanel& panel = scene.view().slices;
  return panel.takes_background || panel.layout != SliceLayout::strip ? scene.background : dark_ground;
}

}  // namespace isolens
