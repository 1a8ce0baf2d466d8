#include "render/draw/style_inputs.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "render/draw/kernel_inputs.h"
#include "render/draw/props.h"
#include "render/to_kernel.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

using kernels::ColourSource;

constexpr int colour_texture = 0;
constexpr int first_plane_texture = 1;

/// Occlusion belongs to what hides what lies behind it, and sets in gradually as the opacity rises.
double solidity(const Scene& scene, const ScenePart& part) {
  constexpr double least_opacity = 0.45;
  constexpr double full_opacity = 0.75;
  if (part.primitive != kernels::Primitive::triangles) return 0;
  return std::clamp((scene.surfaces[part.surface].opacity - least_opacity) / (full_opacity - least_opacity),
                    0.0, 1.0);
}

/// The rows of `from_view` become the paint's three forms.
ColourSource paint_of(ColourSource::Kind kind, const glm::dmat4& from_view, const glm::dvec2& range) {
  const glm::dmat4 rows = glm::transpose(from_view);
  const double length = range.y - range.x;
  return {.kind = kind,
          .x = to_form(rows[0]),
          .y = to_form(rows[1]),
          .z = to_form(rows[2]),
          .low = static_cast<float>(range.x),
          .scale = static_cast<float>(std::clamp(1 / length, -1e37, 1e37))};
}

ColourSource mapped_paint(const Scene& scene, const glm::dmat4& view_to_world) {
  const Colouring& colouring = scene.colouring;
  glm::dmat4 from_world(1);
  switch (colouring.by) {
    case ColourBy::height:
      // Measured from the range's start while still in doubles, since the origin may be far away.
      from_world = glm::dmat4(0);
      from_world[2].x = 1;
      from_world[3].x = -colouring.range.x;
      return paint_of(ColourSource::Kind::along_x, from_world * view_to_world,
                      colouring.range - colouring.range.x);
    case ColourBy::radius:
      from_world[3] = glm::dvec4(-bounding_sphere(scene).centre, 1);
      return paint_of(ColourSource::Kind::distance, from_world * view_to_world, colouring.range);
    case ColourBy::volume:
      from_world = glm::inverse(scene.volumes.at(colouring.volume)->index_to_world);
      return paint_of(ColourSource::Kind::volume, from_world * view_to_world, colouring.range);
    case ColourBy::none:
      break;
  }
  return {};
}

ColourSource plane_paint(const Scene& scene, const Prop& plane, const glm::dmat4& view_to_world) {
  const glm::ivec2 across = axes_across(plane.axis);
  glm::dmat4 to_plane(0);
  to_plane[across.x].x = to_plane[across.y].y = 1;
  ColourSource paint =
      paint_of(ColourSource::Kind::slice,
               to_plane * glm::inverse(plane.volume->index_to_world) * view_to_world, scene.slices.window);
  paint.texture = first_plane_texture + plane.axis;
  return paint;
}

kernels::Effects effects_of(const Scene& scene, const Lens& lens) {
  // Subjects seldom fill their bounding sphere, so the haze spans only the middle of it.
  const glm::vec2 depths = lens.depth_range();
  const float span = depths.y - depths.x;
  return {.rays = lens.rays(),
          .silhouettes = static_cast<float>(scene.look.silhouettes),
          .line_width = silhouette_width(scene),
          .depth_cue = static_cast<float>(scene.look.depth_cue),
          .haze_start = depths.x + 0.25F * span,
          .haze_rate = 1 / (0.55F * span)};
}

}  // namespace

int silhouette_width(const Scene& scene) {
  constexpr int pixels_per_width = 800;
  if (scene.look.silhouettes == 0 || scene.inspection != Inspection::none) return 0;
  return std::max((std::min(scene.width, scene.height) + pixels_per_width / 2) / pixels_per_width, 1);
}

Occluders scene_occluders(const Scene& scene) {
  if (scene.look.occlusion == 0 || scene.inspection != Inspection::none ||
      scene.compositor != Compositor::alpha)
    return {};
  Occluders occluders;
  uint32_t batch = 0;
  for (const ScenePart& part : scene_parts(scene)) {
    if (solidity(scene, part) > 0) occluders.batches.push_back(batch);
    ++batch;
  }
  for (size_t count = scene_props(scene).size(); count > 0; --count) occluders.batches.push_back(batch++);

  if (occluders.batches.empty()) return {};

  constexpr double most_cells = 4e6;
  const int stride =
      std::max(static_cast<int>(std::ceil(std::sqrt(1.0 * scene.width * scene.height / most_cells))), 2);
  occluders.grid = {(scene.width - 1) / stride + 1, (scene.height - 1) / stride + 1, stride,
                    Lens(scene).rays()};
  occluders.grid.rays.step *= static_cast<float>(stride);
  return occluders;
}

StyleInputs style_inputs(const Scene& scene) {
  if (scene.inspection != Inspection::none) return {};
  const Lens lens(scene);
  const glm::dmat4 view_to_world = lens.view_to_world();
  const double occlusion = scene.compositor == Compositor::alpha ? scene.look.occlusion : 0;
  StyleInputs inputs{.effects = effects_of(scene, lens), .map = scene.colouring.map};
  for (const ScenePart& part : scene_parts(scene)) {
    const bool lies_on_surface = scene.mode == DrawMode::both && part.primitive == kernels::Primitive::points;
    ColourSource& paint = inputs.paints.emplace_back();
    if (scene.surfaces[part.surface].mapped && !lies_on_surface) paint = mapped_paint(scene, view_to_world);
    paint.occlusion = static_cast<float>(occlusion * solidity(scene, part));
    if (paint.kind != ColourSource::Kind::volume) continue;
    inputs.textures[colour_texture] = {scene.volumes[scene.colouring.volume], scene.colouring.frame};
    paint.is_periodic = inputs.textures[colour_texture].volume->is_periodic;
  }
  for (const Prop& prop : scene_props(scene)) {
    ColourSource& paint =
        inputs.paints.emplace_back(ColourSource{.occlusion = static_cast<float>(occlusion)});
    if (prop.kind != Prop::Kind::plane) continue;
    paint = plane_paint(scene, prop, view_to_world);
    inputs.textures[paint.texture] = {prop.volume, sliced_frame(scene), prop.axis, prop.number};
  }
  const auto is_plain = [](const ColourSource& paint) { return paint == ColourSource{}; };
  return scene.look == Look{} && std::ranges::all_of(inputs.paints, is_plain) ? StyleInputs{} : inputs;
}

}  // namespace isolens
