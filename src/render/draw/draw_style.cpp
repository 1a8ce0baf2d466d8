#include "render/draw/draw_style.h"

#include <fmt/format.h>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <glm/matrix.hpp>
#include <stdexcept>

#include "base/errors.h"
#include "kernels/shared/shade/pixel.h"
#include "render/to_kernel.h"
#include "scene/colours/fit_colouring.h"
#include "scene/shown_voxels.h"
#include "volume/large/pyramid.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

using kernels::ColourSource;
using kernels::Float3;

/// A colouring's volume is large, so each has a slot of its own and never has to move to another.
constexpr size_t first_slice_slot = kernels::max_colourings;

Float3 linear_light(const Colour& colour) {
  return {kernels::decode_srgb(colour.red), kernels::decode_srgb(colour.green),
          kernels::decode_srgb(colour.blue)};
}

/// Occlusion belongs to what hides what lies behind it, and sets in gradually as the opacity rises.
double solidity(const Draw& draw) {
  constexpr double least_opacity = 0.45;
  constexpr double full_opacity = 0.75;
  if (draw.primitive != kernels::Primitive::triangles || draw.lit < 1) return 0;
  return std::clamp((draw.opacity - least_opacity) / (full_opacity - least_opacity), 0.0, 1.0);
}

/// The rows of `from_view` become the source's three linear forms.
ColourSource source_of(ColourSource::Kind kind, const glm::dmat4& from_view, const glm::dvec2& range) {
  // An empty range would otherwise give an infinite float.
  constexpr double largest_scale = 1e37;
  const glm::dmat4 rows = glm::transpose(from_view);
  return {.kind = kind,
          .x = to_form(rows[0]),
          .y = to_form(rows[1]),
          .z = to_form(rows[2]),
          .low = static_cast<float>(range.x),
          .scale = static_cast<float>(std::clamp(1 / (range.y - range.x), -largest_scale, largest_scale))};
}

/// Adds the threshold and the logarithm. `scaled` takes a value to the one that the kernels see.
ColourSource with_scale(ColourSource source, const Colouring& colouring,
                        const std::function<double(double)>& scaled) {
  const auto as_float = [](double value) {
    return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
  };
  if (const glm::dvec2 unmapped = unmapped_values(colouring); colouring.threshold) {
    source.unmapped_from = std::isinf(unmapped.x) ? -INFINITY : as_float(scaled(unmapped.x));
    source.unmapped_to = as_float(scaled(unmapped.y));
  }
  if (!colouring.uses_logarithm() || colouring.range.x == colouring.range.y) return source;
  const double low = kernels::logarithm(scaled(colouring.range.x));
  source.is_logarithmic = true;
  source.low = as_float(low);
  source.scale = as_float(1 / (kernels::logarithm(scaled(colouring.range.y)) - low));
  return source;
}

kernels::Effects effects_of(const Scene& scene, const Lens& lens) {
  // Subjects seldom fill their bounding sphere, so the haze spans only the middle of its depth.
  constexpr float haze_start = 0.25F;
  constexpr float haze_length = 0.55F;
  const glm::vec2 depths = lens.depth_range();
  const float span = depths.y - depths.x;
  const auto right = kernels::sincos_degrees(scene.light.turn.x);
  const auto up = kernels::sincos_degrees(scene.light.turn.y);
  return {
      .rays = lens.rays(),
      .silhouettes = static_cast<float>(scene.look.silhouettes),
      .line_width = silhouette_width(scene),
      .depth_cue = static_cast<float>(scene.look.depth_cue),
      .haze_start = depths.x + haze_start * span,
      .haze_rate = 1 / (haze_length * span),
      .to_lights = {to_kernel<float>(glm::dvec3(right.cosine, 0, -right.sine)),
                    to_kernel<float>(glm::dvec3(up.sine * right.sine, up.cosine, up.sine * right.cosine)),
                    to_kernel<float>(glm::dvec3(up.cosine * right.sine, -up.sine, up.cosine * right.cosine))},
      .are_lights_turned = scene.light.turn != glm::dvec2(0),
      .ambient = static_cast<float>(scene.look.ambient),
      .brightness = static_cast<float>(scene.light.brightness)};
}

}  // namespace

kernels::Material material_of(const Draw& draw) {
  constexpr Float3 luminance_weights{0.2126F, 0.7152F, 0.0722F};
  // Above this luminance dark blue stands out better than ivory does.
  constexpr float light_luminance = 0.35F;
  constexpr Float3 dark_blue{0.03F, 0.17F, 0.56F};
  constexpr Float3 ivory{0.95F, 0.93F, 0.88F};
  const Float3 colour = linear_light(draw.colour);
  if (draw.fill != Fill::contrast) return {colour, static_cast<float>(draw.opacity)};
  return {dot(colour, luminance_weights) > light_luminance ? dark_blue : ivory};
}

kernels::Backdrop backdrop_of(Colour background) {
  return {linear_light(background), static_cast<float>(background.alpha) / 255};
}

int silhouette_width(const Scene& scene) {
  // The lines grow with the picture, so that a poster looks like its preview.
  constexpr int pixels_per_width = 800;
  if (scene.look.silhouettes == 0 || scene.inspection != Inspection::none) return 0;
  return std::max((std::min(scene.width, scene.height) + pixels_per_width / 2) / pixels_per_width, 1);
}

StyleBuilder::StyleBuilder(const Scene& scene, const Lens& lens)
    : scene_(scene),
      view_to_world_(lens.view_to_world()),
      occlusion_(scene.compositor == Compositor::alpha && scene.inspection == Inspection::none
                     ? scene.look.occlusion
                     : 0),
      inputs_{.effects = effects_of(scene, lens)} {}

bool StyleBuilder::casts_occlusion(const Draw& draw) const { return occlusion_ != 0 && solidity(draw) > 0; }

void StyleBuilder::add(const Draw& draw) {
  if (scene_.inspection != Inspection::none) return;
  if (draw.fill == Fill::slice) {
    inputs_.colour_sources.push_back(slice_source(draw.slice));
    return;
  }
  ColourSource source = draw.fill == Fill::colour_map ? mapped_source(draw.colouring) : ColourSource{};
  source.lit = static_cast<float>(draw.lit);
  source.occlusion = static_cast<float>(occlusion_ * solidity(draw));
  inputs_.colour_sources.push_back(source);
}

StyleInputs StyleBuilder::finish() && {
  const auto is_plain = [](const ColourSource& source) { return source == ColourSource{}; };
  const bool is_only_lit = scene_.look == Look{} && scene_.light == Light{} &&
                           std::ranges::all_of(inputs_.colour_sources, is_plain);
  return is_only_lit || scene_.inspection != Inspection::none ? StyleInputs{} : std::move(inputs_);
}

ColourSource StyleBuilder::mapped_source(const Colouring& colouring) {
  const auto known = std::ranges::find(mapped_, colouring, &std::pair<Colouring, ColourSource>::first);
  if (known != mapped_.end()) return known->second;
  const size_t slot = mapped_.size();
  if (slot == kernels::max_colourings)
    throw UsageError(fmt::format("a view can show at most {} different colourings", kernels::max_colourings));
  ColourSource source = value_source(colouring, slot);
  source.map = static_cast<int>(slot);
  inputs_.maps[slot] = colouring.map;
  return mapped_.emplace_back(colouring, source).second;
}

ColourSource StyleBuilder::value_source(const Colouring& colouring, size_t slot) {
  if (colouring.by == ColourBy::height) {
    // It is measured from the range's start while still in doubles, since the origin may be far away.
    const double start = colouring.uses_logarithm() ? 0 : colouring.range.x;
    glm::dmat4 to_height(0);
    to_height[2].x = 1;
    to_height[3].x = -start;
    return with_scale(
        source_of(ColourSource::Kind::along_x, to_height * view_to_world_, colouring.range - start),
        colouring, [&](double height) { return height - start; });
  }
  if (colouring.by == ColourBy::radius) {
    glm::dmat4 to_centred(1);
    to_centred[3] = glm::dvec4(-bounding_sphere(scene_).centre, 1);
    // In units of about the scene's size, no square leaves the range of a float. A power of two rounds
    // nothing.
    const double per_unit = std::exp2(-std::ilogb(bounding_sphere(scene_).radius));
    return with_scale(source_of(ColourSource::Kind::distance, to_centred * view_to_world_ * per_unit,
                                colouring.range * per_unit),
                      colouring, [&](double radius) { return radius * per_unit; });
  }
  const std::shared_ptr<const Volume> volume = shown_volume(scene_, colouring);
  ValueScale scale = scale_for(*volume, colouring.range);
  // A logarithm needs the values' own zero.
  if (colouring.uses_logarithm()) scale.offset = 0;
  ColourSource source =
      source_of(ColourSource::Kind::volume, glm::inverse(volume->index_to_world) * view_to_world_,
                scale(colouring.range));
  source.texture = claim_texture(
      slot, {.volume = volume, .revision = volume->revision(), .frame = colouring.frame, .scale = scale});
  source.is_periodic = volume->is_periodic;
  return with_scale(source, colouring, [&](double value) { return scale(value); });
}

ColourSource StyleBuilder::slice_source(const SliceTexture& slice) {
  if (slice.volume->follows_view) {
    const Pyramid& pyramid = slice.volume->pyramid();
    const auto& [overview, shift] = pyramid.levels[pyramid.overview];
    return slice_source(
        {overview, slice.frame, slice.axis, slice.index >> shift[std::max(slice.axis, 0)], slice.window});
  }
  glm::dmat4 to_plane(1);
  if (slice.axis != SliceTexture::whole) {
    const glm::ivec2 across = axes_across(slice.axis);
    to_plane = glm::dmat4(0);
    to_plane[across.x].x = to_plane[across.y].y = 1;
  }
  const ValueScale scale = scale_for(*slice.volume, slice.window);
  ColourSource source =
      source_of(ColourSource::Kind::slice,
                to_plane * glm::inverse(slice.volume->index_to_world) * view_to_world_, scale(slice.window));
  source.texture = claim_texture(first_slice_slot, {slice.volume, slice.volume->revision(), slice.frame,
                                                    slice.axis, slice.index, scale});
  return source;
}

int StyleBuilder::claim_texture(size_t first_slot, const TextureSource& source) {
  for (size_t slot = first_slot; slot < inputs_.textures.size(); ++slot) {
    if (inputs_.textures[slot].volume && inputs_.textures[slot] != source) continue;
    inputs_.textures[slot] = source;
    return static_cast<int>(slot);
  }
  throw std::invalid_argument("a view has more planes of voxels than can be drawn at once");
}

}  // namespace isolens
