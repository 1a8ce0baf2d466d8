#include "render/marks/overlays.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <string>

#include "render/marks/lettering.h"
#include "render/marks/marks.h"
#include "scene/views/framing.h"
#include "volume/unit_symbol.h"

namespace isolens {
namespace {

struct AxisEnd {
  /// In the picture, with y down; 1 for an axis that lies in its plane.
  glm::dvec2 place;
  double depth;
  std::string_view letter;
  Colour colour;
  bool is_positive;
};

/// From the back to the front.
std::vector<AxisEnd> axis_ends(const View& view, bool is_anatomical) {
  constexpr std::array<Colour, 3> colours{{{0xf2, 0x6b, 0x63}, {0x7d, 0xc9, 0x5e}, {0x62, 0xa8, 0xff}}};
  const std::string_view positive = is_anatomical ? "LPS" : "XYZ";
  constexpr std::string_view negative = "RAI";
  std::vector<AxisEnd> ends;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec2 place(view.right[axis], -view.up[axis]);
    ends.push_back({place, view.forward[axis], positive.substr(axis, 1), colours[axis], true});
    if (is_anatomical)
      ends.push_back({-place, -view.forward[axis], negative.substr(axis, 1), colours[axis], false});
  }
  std::ranges::stable_sort(ends, std::greater(), &AxisEnd::depth);
  return ends;
}

Sprite gizmo(const Scene& scene, const View& view, int short_side) {
  const int side = short_side / 5;
  const double arm = 0.31 * side;
  const double disc = 0.088 * side;
  const double pen = 0.011 * side;
  const glm::dvec2 centre(side / 2.0);
  Image image = clear_image(side, side);
  for (const AxisEnd& end : axis_ends(view, scene.volumes.front()->is_lps)) {
    const glm::dvec2 tip = centre + end.place * arm;
    draw_strokes(image, {{centre, tip}}, pen, end.colour);
    draw_strokes(image, {{tip}}, disc, end.colour);
    if (!end.is_positive) draw_strokes(image, {{tip}}, disc - pen, dark_ink);
    draw_strokes(image, lettering(end.letter, tip, disc), 1.25 * letter_pen * disc,
                 end.is_positive ? dark_ink : light_ink);
  }
  return {0, scene.height - side, std::move(image)};
}

/// The greatest of ..., 0.5, 1, 2, 5, 10, ... that is at most `limit`.
double round_length(double limit) {
  double decade = 1;
  while (decade > limit) decade /= 10;
  while (decade * 10 <= limit) decade *= 10;
  if (decade * 5 <= limit) return decade * 5;
  return decade * 2 <= limit ? decade * 2 : decade;
}

std::string length_label(double length, const Volume& volume) {
  std::string units = unit_symbol(volume);
  if (units == "voxels" && length == 1) units = "voxel";
  return fmt::format("{:g}{}{}", length, units.empty() ? "" : " ", units);
}

/// In perspective it is true at the depth of the point that is looked at.
Sprite scale_bar(const Scene& scene, const View& view, int short_side) {
  const double longest = 0.6 * view.half_extent;
  if (!std::isnormal(longest)) return {};
  const double length = round_length(longest);
  const double bar = length / (2 * view.half_extent) * short_side;
  const std::string label = length_label(length, *scene.volumes.front());
  const double text_height = 0.022 * short_side;
  const double margin = 0.04 * short_side;
  const double content = std::max(bar, lettering_width(label, text_height));
  const int width = std::min(static_cast<int>(content + 2 * margin), short_side * 3 / 4);
  const int height = short_side / 9;

  const double middle = width - margin - content / 2;
  // Through the centres of pixels, where a thin line is sharp.
  const double y = std::floor(height - margin) + 0.5;
  const double tick = 0.3 * text_height;
  Strokes strokes = lettering(label, {middle, y - 1.3 * text_height}, text_height);
  strokes.push_back({{middle - bar / 2, y}, {middle + bar / 2, y}});
  for (const double x : {middle - bar / 2, middle + bar / 2})
    strokes.push_back({{x, y - tick}, {x, y + tick}});

  Image image = clear_image(width, height);
  draw_legibly(image, strokes, letter_pen * text_height, scene.background);
  return {view_rect(scene).right - width, scene.height - height, std::move(image)};
}

bool shows_colour_bar(const Scene& scene) {
  const auto is_mapped = [](const Surface& surface) { return surface.visible && surface.mapped; };
  return scene.colouring.bar && scene.colouring.by != ColourBy::none &&
         scene.inspection == Inspection::none && std::ranges::any_of(scene.surfaces, is_mapped);
}

}  // namespace

std::vector<Sprite> overlay_sprites(const Scene& scene) {
  if (scene.volumes.empty()) return {};
  const View view = place_camera(scene.camera, bounding_sphere(scene));
  const int short_side = std::min(view_rect(scene).width(), scene.height);
  std::vector<Sprite> sprites;
  if (scene.ruler) sprites = ruler_sprites(scene, *scene.ruler);
  if (shows_colour_bar(scene)) sprites.push_back(colour_bar(scene));
  if (scene.gizmo) sprites.push_back(gizmo(scene, view, short_side));
  if (scene.scale_bar) sprites.push_back(scale_bar(scene, view, short_side));
  std::erase_if(sprites, [](const Sprite& sprite) { return sprite.image.pixels.empty(); });
  return sprites;
}

std::vector<Scene> separate_marks(const Scene& scene) {
  std::vector<Scene> marks;
  const auto add = [&](const Camera& camera) -> Scene& {
    return marks.emplace_back(Scene{.volumes = scene.volumes,
                                    .wrap = scene.wrap,
                                    .camera = camera,
                                    .width = scene.width,
                                    .height = scene.height,
                                    .background = scene.background,
                                    .slices = {.views = scene.slices.views}});
  };
  const Camera& camera = scene.camera;
  if (scene.ruler) add(camera).ruler = scene.ruler;
  if (shows_colour_bar(scene)) {
    add({}).colouring = scene.colouring;
    marks.back().surfaces.emplace_back();
  }
  if (scene.gizmo) add({camera.azimuth, camera.elevation, camera.roll}).gizmo = true;
  if (scene.scale_bar) add({.zoom = camera.zoom, .field_of_view = camera.field_of_view}).scale_bar = true;
  return marks;
}

}  // namespace isolens
